#include "track/thumbnail.h"

#include "base/box.h"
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

et_change et_thumbnail_change(const et_thumbnail *before, const et_thumbnail *after, et_box bounds,
                              et_box region)
{
    const et_box r = et_box_intersection(region, bounds);
    const float kx = ET_THUMBNAIL_WIDTH / bounds.w, ky = ET_THUMBNAIL_HEIGHT / bounds.h;
    const int right = ET_MIN((int)ceilf((r.x + r.w) * kx), ET_THUMBNAIL_WIDTH);
    const int bottom = ET_MIN((int)ceilf((r.y + r.h) * ky), ET_THUMBNAIL_HEIGHT);
    float sum = 0, greatest = 0, cells = 0;
    for (int y = (int)(r.y * ky); y < bottom; y++)
        for (int x = (int)(r.x * kx); x < right; x++, cells++) {
            const float change = fabsf(after->cells[y][x] - before->cells[y][x]);
            sum += change;
            greatest = ET_MAX(greatest, change);
        }
    return (et_change){sum / ET_MAX(cells, 1), greatest};
}

bool et_change_is_sudden(float change, float *usual)
{
    if (isnan(*usual))
        *usual = change;
    const bool sudden = change > JUMP_CHANGE + JUMP_RATIO * *usual;
    /* A cut says nothing of the motion around it, so it may raise the estimate only a little. */
    *usual += 0.3f * (fminf(change, 2 * *usual + JUMP_CHANGE) - *usual);
    return sudden;
}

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
    const bool sudden = et_change_is_sudden(c.change, &finder->usual_change);
    if (resized || (c.change > JUMP_CHANGE && c.correlation < CUT_CORRELATION))
        *cut = ET_CUT;
    else
        *cut = sudden ? ET_JUMP : ET_NO_CUT;
    finder->latest = next;
    finder->bounds = bounds;
    if (watch_dissolves(finder, clock))
        *cut = ET_CUT;
    return ET_OK;
}
