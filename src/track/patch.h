/* Tiny pictures of a face, which follow it between detections at a fiftieth of their cost. */
#ifndef ET_TRACK_PATCH_H
#define ET_TRACK_PATCH_H

#include <eigentrack/subspace.h>

#include "base/kernels.h"
#include "base/picture.h"

enum { ET_PATCH_VALUES = ET_PATCH_SIDE * ET_PATCH_SIDE };

/* Of zero mean and unit length, so a dot product is a correlation. Zero where the picture is flat.
 */
typedef struct et_patch {
    float values[ET_PATCH_VALUES];
} et_patch;

int et_patch_take(et_patch *patch, const et_picture *picture, et_box face);

float et_patch_similarity(const et_patch *a, const et_patch *b);

/* Moves `face`, by up to half its size, to where the picture correlates best with the patch. */
int et_patch_search(const et_patch *patch, const et_picture *picture, et_box *face,
                    float *similarity);

/* The share of a patch that lies outside the subspace of a window of patches, 0 to 1. */
int et_patch_novelty(const et_patch *patch, const et_window *known, float *novelty);

#endif
