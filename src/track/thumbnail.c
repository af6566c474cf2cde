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

#define PAST_SPACING 0.06 /* seconds */
#define DISSOLVE_CHANGE 4.0f
#define DISSOLVE_BEND 0.12f

/* Columns and rows of a thumbnail, short of `right` and `bottom`. */
typedef struct cells {
    int left, top, right, bottom;
    float count; /* at least 1 */
} cells;

static cells cells_under(et_box region, et_box bounds)
{
    const et_box r = et_box_intersection(region, bounds);
    const float kx = ET_THUMBNAIL_WIDTH / bounds.w, ky = ET_THUMBNAIL_HEIGHT / bounds.h;
    cells c = {(int)(r.x * kx), (int)(r.y * ky),
               ET_MIN((int)ceilf((r.x + r.w) * kx), ET_THUMBNAIL_WIDTH),
               ET_MIN((int)ceilf((r.y + r.h) * ky), ET_THUMBNAIL_HEIGHT)};
    c.count = (float)ET_MAX(1, (c.right - c.left) * (c.bottom - c.top));
    return c;
}

et_change et_thumbnail_change(const et_thumbnail *before, const et_thumbnail *after, et_box bounds,
                              et_box region)
{
    const cells c = cells_under(region, bounds);
    float sum = 0, greatest = 0;
    for (int y = c.top; y < c.bottom; y++)
        for (int x = c.left; x < c.right; x++) {
            const float change = fabsf(after->cells[y][x] - before->cells[y][x]);
            sum += change;
            greatest = ET_MAX(greatest, change);
        }
    return (et_change){sum / c.count, greatest};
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

/* In a dissolve every cell goes straight from one value to another, so the middle thumbnail is a
 * mix of the other two. Where things move, a cell jumps as an edge passes, which puts it about half
 * of the change away from that. */
static bool is_mixed(const et_dated_thumbnail *first, const et_dated_thumbnail *middle,
                     const et_dated_thumbnail *last, cells c)
{
    const float t = (float)((middle->clock - first->clock) / (last->clock - first->clock));
    float change = 0, bend = 0;
    for (int y = c.top; y < c.bottom; y++) {
        const float *a = first->thumbnail.cells[y], *b = last->thumbnail.cells[y];
#pragma omp simd reduction(+ : change, bend)
        for (int x = c.left; x < c.right; x++) {
            change += fabsf(b[x] - a[x]);
            bend += fabsf(a[x] + t * (b[x] - a[x]) - middle->thumbnail.cells[y][x]);
        }
    }
    return t > 0.3f && t < 0.7f && change > DISSOLVE_CHANGE * c.count &&
           bend < DISSOLVE_BEND * change;
}

static const et_dated_thumbnail *past(const et_cut_finder *finder, int back)
{
    return &finder->past[(finder->past_count - 1 - back) % ET_PAST_THUMBNAILS];
}

double et_cut_finder_dissolve(const et_cut_finder *finder, et_box region)
{
    const cells c = cells_under(region, finder->bounds);
    for (int half = 1; 2 * half < ET_MIN(finder->past_count, ET_PAST_THUMBNAILS); half *= 2)
        if (is_mixed(past(finder, 2 * half), past(finder, half), past(finder, 0), c))
            return past(finder, 0)->clock - past(finder, 2 * half)->clock;
    return 0;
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
    if (*cut == ET_CUT)
        finder->past_count = 0;
    if (!finder->past_count || clock - past(finder, 0)->clock >= PAST_SPACING)
        finder->past[finder->past_count++ % ET_PAST_THUMBNAILS] = (et_dated_thumbnail){next, clock};
    return ET_OK;
}
