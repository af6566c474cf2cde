/* Decoded frames as pictures, and as upright copies. Functions return FFmpeg's error codes. */
#ifndef ET_VIDEO_VIEW_H
#define ET_VIDEO_VIEW_H

#include "video/libav.h"
#include "video/orientation.h"

struct SwsContext;

/* The `owner` of every picture that a decoder gives. */
typedef struct et_original {
    AVFrame *decoded;
    AVFrame *converted; /* where the decoded planes cannot be borrowed; else NULL */
    et_orientation orientation;
} et_original;

/* The size and aspect of the frame's picture. */
et_picture et_view_shape(const AVFrame *frame, et_orientation orientation);

/* Moves the frame's contents into a picture, or drops them if that fails. */
int et_view_take(et_picture *picture, AVFrame *frame, et_orientation orientation,
                 struct SwsContext **converter);

/* A new frame with room for pixels, or NULL. */
AVFrame *et_av_frame_new(enum AVPixelFormat format, int width, int height);

/* Sets the range and the matrix that `to` will have: those of `from` wherever they can stay. */
void et_av_inherit_colours(AVFrame *to, const AVFrame *from);

/* Fills `to`, in its own size, format and colours. `converter` starts NULL and is kept. */
int et_av_convert(AVFrame *to, const AVFrame *from, struct SwsContext **converter);

/* Fills `to`, an 8-bit frame of the upright size, in its own format and colours. */
int et_view_copy(AVFrame *to, const et_original *view, struct SwsContext **converter);

#endif
