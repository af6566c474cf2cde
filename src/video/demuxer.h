/* Opens an input and reads the packets of its video, and of its audio, on one unbroken clock. */
#ifndef ET_VIDEO_DEMUXER_H
#define ET_VIDEO_DEMUXER_H

#include "video/packets.h"
#include "video/port.h"
#include "video/reader.h"

typedef struct et_demuxer {
    et_reader_settings settings;
    char *name; /* for messages: the input without its password */
    et_port port;
    AVFormatContext *format; /* NULL for HEIF, which is read from the port */
    AVStream *video;
    bool still;
    bool damaged;
    int ending;      /* FFmpeg's code for why there are no more packets; 0 while there are */
    double deadline; /* by et_now, for the network call in progress; 0 for none */
    bool timed_out;
    double origin;    /* the timestamp of time 0, in seconds; NaN when the input does not say */
    et_packets ahead; /* video that was read early; it comes first */
    bool keeps_audio;
    et_packets audio;
    /* In seconds: what is added to timestamps to close the jumps so far, and how far each stream,
     * and any stream, has come. */
    double shift, newest;
    ET_ARRAY(double) reached;
} et_demuxer;

/* The demuxer must stay where it is. Close it after a failure too. */
int et_demuxer_open(et_demuxer *demuxer, const et_reader_settings *settings, bool keep_audio);
void et_demuxer_close(et_demuxer *demuxer);

/* Both return false after the last video packet. The first passes over those read `ahead`. */
bool et_demuxer_read_new(et_demuxer *demuxer, AVPacket *packet);
bool et_demuxer_read(et_demuxer *demuxer, AVPacket *packet);

/* Seconds since the origin. NaN for AV_NOPTS_VALUE, and while there is no origin. */
double et_demuxer_time(const et_demuxer *demuxer, const AVStream *stream, int64_t timestamp);

/* Whether the format has one of these names, which are separated by commas. */
bool et_demuxer_is(const et_demuxer *demuxer, const char *names);

/* Starts the timeout for one call to a server or a device; the second is that call's callback. */
void et_demuxer_allow_time(et_demuxer *demuxer);
int et_demuxer_interrupts(void *opaque);

/* FFmpeg reports a stop, a timeout and a full spool in many ways, an ordinary end among them. */
int et_demuxer_cause(const et_demuxer *demuxer, int error);

#endif
