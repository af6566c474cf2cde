/* The classic engine's detector: a boosted cascade that is built into the program. */
#ifndef ET_FACE_CASCADE_H
#define ET_FACE_CASCADE_H

#include "base/picture.h"
#include "face/detection.h"

/* Appends one detection for each face inside `region` whose side is from `smallest` to `largest`,
 * all in the units of et_picture_bounds. The landmarks are where they lie in a typical box.
 * Safe from any thread. */
int et_cascade_find(const et_picture *picture, et_box region, float smallest, float largest,
                    et_detections *found);

#endif
