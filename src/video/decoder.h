/* Turns an input into numbered and timed frames. The reader and the writer share it, which is why
 * they agree on every frame. */
#ifndef ET_VIDEO_DECODER_H
#define ET_VIDEO_DECODER_H

#include "video/demuxer.h"
#include "video/skipper.h"
#include "video/view.h"

typedef struct et_decoder {
    et_demuxer input;
    et_input_facts facts;
    AVRational rate;
    AVCodecContext *codec;
    AVPacket *packet;
    et_skipper skipper;
    AVFrame *held;         /* decoded and not yet delivered, if it has a buffer */
    int status;            /* of the end, once it is reached */
    et_orientation tagged; /* what a photo's EXIF says, where FFmpeg may not have read it */
    int64_t first_pts;     /* after a seek, frames before it have been counted already */
    int64_t number;        /* of the next frame */
    bool started;
    bool damage_is_known;  /* from an earlier pass, so it is not logged */
    double time, duration; /* of the latest frame */
    et_picture shape;      /* the latest picture, without its pixels */
    struct SwsContext *converter;
    /* A live decoder that is too slow drops packets up to a key frame, so that they don't pile up.
     */
    double behind; /* seconds by which decoding has taken longer than its frames last */
    bool catching_up;
    _Atomic int64_t dropped;
} et_decoder;

/* Decodes as far as the first frame. With `keep_audio`, audio packets gather in input.audio.
 * The decoder must stay where it is. Close it after a failure too. */
int et_decoder_open(et_decoder *decoder, const et_reader_settings *settings, bool keep_audio);
void et_decoder_close(et_decoder *decoder);

/* As et_reader_next. */
int et_decoder_next(et_decoder *decoder, et_frame *frame);

#endif
