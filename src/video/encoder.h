/* The inside of a writer, for the second pass, which adds sound to it. */
#ifndef ET_VIDEO_ENCODER_H
#define ET_VIDEO_ENCODER_H

#include "video/container.h"
#include "video/port.h"
#include "video/writer.h"

struct et_writer {
    et_writer_settings settings;
    const et_container *container;
    et_port port;
    AVFormatContext *muxer; /* its stream 0 is the video */
    bool live;
    /* The caller may change these until the first frame, and `duration` at any time. */
    AVRational rate, time_base;
    double start;    /* the time of the input that becomes 0 */
    double duration; /* of the latest frame, in seconds */

    AVFrame *model; /* what the encoder takes, without pixels */
    AVCodecContext *encoder;
    bool begun; /* the header is written */
    int64_t last_pts;
    struct SwsContext *to_canvas, *from_canvas;
};

/* Opens the encoder for frames like this one, and adds its stream. Other streams may be added
 * between this and the first et_writer_send, which calls it if need be. */
int et_writer_prepare(et_writer *writer, const et_frame *frame);

/* Logs an error of FFmpeg's, if it is one, and returns its status. */
int et_writer_check(const et_writer *writer, int result);

#endif
