/* Opens an input and reads the packets of its video, and of its audio, on one unbroken clock. */
#ifndef ET_VIDEO_DEMUXER_H
#define ET_VIDEO_DEMUXER_H

#include "base/util.h"
#include "video/port.h"
#include "video/reader.h"

/* A queue that owns its packets. It starts zeroed. */
typedef struct et_packets {
    ET_ARRAY(AVPacket *) all;
    int first; /* those before it have left */
} et_packets;

/* Both move the packet's contents. Popping returns false when the queue is empty. */
int et_packets_push(et_packets *queue, AVPacket *packet);
bool et_packets_pop(et_packets *queue, AVPacket *packet);
void et_packets_clear(et_packets *queue);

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

#endif
