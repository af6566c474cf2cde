#include "track/thumbnail.h"

#include "base/resample.h"
#include "base/util.h"

#include <math.h>

enum { CELLS = ET_THUMBNAIL_WIDTH * ET_THUMBNAIL_HEIGHT };

/* A change is the mean difference of the cells, in grey levels. */
#define JUMP_CHANGE 2.5f
#define JUMP_RATIO 3.0f /* over the usual change, so that steady fast motion is no cut */
#define CUT_CORRELATION 0.5f

#define PAST_SPACING 0.1 /* seconds */
#define DISSOLVE_CHANGE 4.0f
#define DISSOLVE_CORRELATION 0.95f /* a change of light leaves more */
#define DISSOLVE_BEND 0.2f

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

/* How far `middle` is from a mix of the other two, in grey levels. In a dissolve every cell goes
 * straight from one value to another, so this is little. Where things move, a cell jumps as an
 * edge passes, which makes it about half of the change. */
static float bend(const et_thumbnail *first, const et_thumbnail *middle, const et_thumbnail *last,
                  float t)
{
    const float *a = &first->cells[0][0], *m = &middle->cells[0][0], *b = &last->cells[0][0];
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < CELLS; i++)
        sum += fabsf(a[i] + t * (b[i] - a[i]) - m[i]);
    return sum / CELLS;
}

/* The shortest stretch up to now that looks like a dissolve, in seconds; else 0. */
static double find_dissolve(const et_cut_finder *finder, double clock)
{
    for (int half = 1; 2 * half < ET_MIN(finder->past_count, ET_PAST_THUMBNAILS); half *= 2) {
        const int64_t now = finder->past_count - 1;
        const et_dated_thumbnail *first = &finder->past[(now - 2 * half) % ET_PAST_THUMBNAILS];
        const et_dated_thumbnail *middle = &finder->past[(now - half) % ET_PAST_THUMBNAILS];
        const comparison c = compare(&first->thumbnail, &finder->latest);
        const float t = (float)((middle->clock - first->clock) / (clock - first->clock));
        if (c.change > DISSOLVE_CHANGE && c.correlation < DISSOLVE_CORRELATION && t > 0.3f &&
            t < 0.7f &&
            bend(&first->thumbnail, &middle->thumbnail, &finder->latest, t) <
                DISSOLVE_BEND * c.change)
            return clock - first->clock;
    }
    return 0;
}

/* Returns whether a dissolve has begun or ended. */
static bool watch_dissolves(et_cut_finder *finder, double clock)
{
    const int64_t count = finder->past_count;
    if (count && clock - finder->past[(count - 1) % ET_PAST_THUMBNAILS].clock < PAST_SPACING)
        return false;
    finder->past[finder->past_count++ % ET_PAST_THUMBNAILS] =
        (et_dated_thumbnail){finder->latest, clock};
    const bool was = finder->dissolving > 0;
    finder->dissolving = find_dissolve(finder, clock);
    if (was && finder->dissolving == 0)
        finder->past_count = 0;
    return was != (finder->dissolving > 0);
}

int et_cut_finder_next(et_cut_finder *finder, const et_picture *picture, double clock, et_cut *cut)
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
    if (watch_dissolves(finder, clock))
        *cut = ET_CUT;
    return ET_OK;
}
