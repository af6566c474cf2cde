/* Reads any rectangle of a plane at any scale. */
#ifndef ET_BASE_RESAMPLE_H
#define ET_BASE_RESAMPLE_H

#include "base/picture.h"

/* Rows of floats that the caller owns. */
typedef struct et_raster {
    float *values;
    int width, height;
    ptrdiff_t stride; /* floats from one row to the next */
} et_raster;

/* Fills `out` with `region` of the plane, given in the plane's own samples. Shrinking averages
 * areas (from 4 x 4 samples of each, at most), enlarging is bilinear, and the edge repeats
 * outside the plane. Values are scaled to eight bits. Returns ET_OK or ET_ERR_MEMORY. */
int et_plane_resample(const et_plane *plane, et_box region, et_raster out);

/* The same for one plane of a picture, with `region` in the units of et_picture_bounds.
 * The chroma of a grey picture reads as neutral, and a PQ picture as an ordinary one. */
int et_picture_resample(const et_picture *picture, int plane, et_box region, et_raster out);

#endif
