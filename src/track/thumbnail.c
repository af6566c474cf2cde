#include "track/thumbnail.h"

#include "base/resample.h"

#include <math.h>

enum { CELLS = ET_THUMBNAIL_WIDTH * ET_THUMBNAIL_HEIGHT };

/* A change is the mean difference of the cells, in grey levels. */
#define JUMP_CHANGE 2.5f
#define JUMP_RATIO 3.0f /* over the usual change, so that steady fast motion is no cut */
#define CUT_CORRELATION 0.5f

typedef struct comparison {
    float change, correlation;
} comparison;

static comparison compare(const et_thumbnail *before, const et_thumbnail *after)
{
    const float *as = &before->cells[0][0], *bs = &after->cells[0][0];
    float change = 0, a = 0, b = 0, aa = 0, bb = 0, ab = 0;
#pragma omp simd reduction(+ : change, a, b, aa, bb, ab)
    for (int i = 0; i < CELLS; i++) {
        const float x = as[i] - 128, y = bs[i] - 128;
        change += fabsf(x - y);
        a += x;
        b += y;
        aa += x * x;
        bb += y * y;
        ab += x * y;
    }
    const float spread = sqrtf((aa - a * a / CELLS + CELLS) * (bb - b * b / CELLS + CELLS));
    return (comparison){change / CELLS, (ab - a * b / CELLS) / spread};
}

int et_cut_finder_next(et_cut_finder *finder, const et_picture *picture, et_cut *cut)
{
    const et_box bounds = et_picture_bounds(picture);
    et_thumbnail next;
    const int status = et_picture_resample(
        picture, 0, bounds,
        (et_raster){next.cells[0], ET_THUMBNAIL_WIDTH, ET_THUMBNAIL_HEIGHT, ET_THUMBNAIL_WIDTH});
    if (status)
        return status;
    const comparison c = compare(&finder->latest, &next);
    const bool resized = bounds.w != finder->bounds.w || bounds.h != finder->bounds.h;
    const bool sudden = c.change > JUMP_CHANGE + JUMP_RATIO * finder->usual_change;
    if (resized || (c.change > JUMP_CHANGE && c.correlation < CUT_CORRELATION))
        *cut = ET_CUT;
    else
        *cut = sudden ? ET_JUMP : ET_NO_CUT;
    /* A cut says nothing of the motion around it, so it may raise the estimate only a little. */
    const float counted = fminf(c.change, 2 * finder->usual_change + JUMP_CHANGE);
    finder->usual_change += 0.3f * (counted - finder->usual_change);
    finder->latest = next;
    finder->bounds = bounds;
    return ET_OK;
}
