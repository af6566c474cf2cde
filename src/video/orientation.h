/* The eight ways in which a picture can be stored. */
#ifndef ET_VIDEO_ORIENTATION_H
#define ET_VIDEO_ORIENTATION_H

#include "base/picture.h"

/* The steps, in this order, that make a stored picture upright. */
enum { ET_TRANSPOSE = 1, ET_MIRROR = 2, ET_FLIP = 4 };
typedef unsigned et_orientation;

/* From a display matrix, to the nearest right angle. NULL is upright. */
et_orientation et_matrix_orientation(const int32_t *matrix);

/* From the bytes of a JPEG, PNG, WebP or TIFF file. Anything else is upright. */
et_orientation et_exif_orientation(const uint8_t *file, size_t size);

/* The same samples, upright. */
et_plane et_plane_orient(et_plane plane, et_orientation orientation);

#endif
