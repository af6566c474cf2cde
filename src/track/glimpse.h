/* A view that the follower offers, and the namer may or may not find worth describing. */
#ifndef ET_TRACK_GLIMPSE_H
#define ET_TRACK_GLIMPSE_H

#include "face/detection.h"
#include "track/appearance.h"
#include "track/patch.h"

typedef struct et_glimpse {
    et_view view;
    et_patch patch;
    int64_t tick;
    float *features; /* the crop's views, once it has been described */
} et_glimpse;

/* Fills in all but the tick and the view's frame. */
int et_glimpse_take(et_glimpse **glimpse, const et_picture *picture, const et_detection *face,
                    const et_patch *patch);
void et_glimpse_free(et_glimpse **glimpse);

#endif
