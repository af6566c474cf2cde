/* The classic engine's features: fixed filters over a crop's pixels, with nothing learnt. */
#ifndef ET_FACE_PIXELS_H
#define ET_FACE_PIXELS_H

#include <eigentrack/common.h>

enum {
    ET_PIXEL_DIMENSION = 1200,
    ET_PIXEL_VIEWS = 8,  /* from each crop */
    ET_PIXEL_ORDER = 24, /* the most components that a subspace of them keeps */
};

/* Low, because the first components are what all faces have in common. */
#define ET_PIXEL_GAMMA 0.125

/* Changes whenever the features do. */
#define ET_PIXEL_RECIPE "edges-1"

/* Writes ET_PIXEL_VIEWS views, one after another. They have unit length, or are zero when the
 * crop is flat. */
void et_pixel_views(const uint8_t *crop_pixels, float *views);

#endif
