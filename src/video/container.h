/* The kinds of file that we write, and how each is encoded. */
#ifndef ET_VIDEO_CONTAINER_H
#define ET_VIDEO_CONTAINER_H

#include "video/libav.h"

typedef struct et_codec {
    const char *encoder;
    const char *options;      /* "key=value:key=value" */
    const char *live_options; /* added where frames must not wait; may be NULL */
    enum AVPixelFormat pixels;
    enum AVPixelFormat pixels_with_alpha; /* 0 if it has no alpha */
    enum AVColorRange range;              /* unspecified if it can tag either */
    bool even;                            /* it needs an even width and height */
} et_codec;

typedef struct et_container {
    const char *extensions; /* each list is separated by commas */
    const char *muxer;
    const et_codec *video;
    const char *audio_copied;  /* codecs that it takes as they are; NULL to ask the muxer */
    const char *audio_encoder; /* for the others; NULL if it holds no sound */
    bool fixed_rate;
    bool hurried; /* it claims a rate so high that a player shows each frame on arrival */
    bool photo;
} et_container;

/* By an extension without its dot; NULL if there is none. */
const et_container *et_container_find(const char *extension);

/* The same by a file's name. */
const et_container *et_container_for(const char *path);

/* An encoder for frames like `model`, to be opened by et_codec_open once the caller has set its
 * timing. Both return FFmpeg's error codes. */
int et_codec_allocate(AVCodecContext **encoder, const et_codec *codec, const AVFrame *model);
int et_codec_open(AVCodecContext *encoder, const et_codec *codec, bool live);

/* Sends a frame, or NULL to drain, and hands each packet that comes out to `take`. */
int et_codec_encode(AVCodecContext *encoder, const AVFrame *frame,
                    int (*take)(void *opaque, AVPacket *packet), void *opaque);

#endif
