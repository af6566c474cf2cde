/* What is kept of a track once it has ended. */
#ifndef ET_TRACK_APPEARANCE_H
#define ET_TRACK_APPEARANCE_H

#include <eigentrack/common.h>

enum { ET_PORTRAIT_SIDE = 128 };

/* A face with its surroundings, as the three planes of an ET_PIXELS_YUV420 image. */
typedef struct et_portrait {
    uint8_t luma[ET_PORTRAIT_SIDE * ET_PORTRAIT_SIDE];
    uint8_t chroma[2][ET_PORTRAIT_SIDE * ET_PORTRAIT_SIDE / 4];
} et_portrait;

/* One look at a face. */
typedef struct et_view {
    int64_t frame;
    et_box box;
    et_crop crop;
    et_portrait portrait;
} et_view;

typedef struct et_appearance {
    int64_t track;
    int64_t first_frame, last_frame;
    double first_time, last_time;
    const et_view *views; /* the best and most varied, best first */
    int view_count;       /* at least 1 */
    /* The track's subspace, as bytes that hold under the describer's recipe. */
    const void *signature;
    size_t signature_size;
} et_appearance;

#endif
