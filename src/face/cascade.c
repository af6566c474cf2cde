/* Faces are found in two passes. A coarse sweep through the cascade's early stages leaves hints.
 * Around each, a fine grid of windows goes through all the stages and votes: the votes' sum says
 * how sure the face is, and their mean is a box that moves smoothly from frame to frame. */
#include "face/cascade.h"

#include "base/resample.h"
#include "face/cascade_scan.h"

#include <stdlib.h>

enum {
    SIDE = ET_CASCADE_SIDE,
    OVERHANG = 2,            /* pixels of a window that may lie outside the region */
    HINT_STAGES = 12,        /* that a window of the sweep must pass */
    RANK_STAGES = 15,        /* that the sweep tries, to rank the hints */
    VOTE_STAGES = 20,        /* past which a window of a grid starts to count */
    GRID = ET_CASCADE_LANES, /* windows a side, a pixel apart */
    PATCH = 72,              /* pixels a side: room for the largest grid, tilted */
    MOST_HINTS = 16 * ET_MAX_FACES,
};

static const float SWEEP_RATIO = 1.2f; /* between one size of window and the next */
static const float DETAIL = 1.5f;      /* pixels of a patch in one of its hint's window */
static const float LEAST_VOTES = 1.5f, EVEN_VOTES = 4; /* even scores a half */

/* Small and tilted windows hold more false faces and fewer true ones. Votes count for less below
 * this side, and for half at this tilt. */
static const float TRUSTED_SIDE = 50, DOUBTFUL_TILT = 0.5f;

/* Where YuNet's box and landmarks lie in a window, in sides from its centre: the medians over
 * hundreds of people, made symmetric. */
static const et_box FACE = {-0.408f, -0.513f, 0.816f, 1.068f};
static const et_point LANDMARKS[ET_LANDMARKS] = {
    {-0.185f, -0.111f}, {0.185f, -0.111f}, {0, 0.102f}, {-0.156f, 0.271f}, {0.156f, 0.271f}};

/* Weighted sums over windows. Tilts are clockwise, in radians. */
typedef struct tally {
    float x, y, side, tilt, votes;
} tally;

typedef struct hint {
    et_box window;
    int passed; /* stages; 0 once it has been dealt with */
} hint;

typedef struct search {
    const et_picture *picture;
    et_cascade_tile *tile;
    ET_ARRAY(hint) hints;
} search;

static void count_vote(tally *t, et_point centre, float side, float tilt, float weight)
{
    *t = (tally){t->x + weight * centre.x, t->y + weight * centre.y, t->side + weight * side,
                 t->tilt + weight * tilt, t->votes + weight};
}

static et_box mean_window(tally t)
{
    const float side = t.side / t.votes;
    return et_box_around((et_point){t.x / t.votes, t.y / t.votes}, side, side);
}

/* Hints from the tile's worth of pixels of side `scale` that start at `corner`. */
static int sweep_tile(search *s, et_point corner, float scale)
{
    et_cascade_tile *tile = s->tile;
    const et_box region = {corner.x, corner.y, (float)tile->width * scale,
                           (float)tile->height * scale};
    const et_raster out = {tile->pixels[0], tile->width, tile->height, ET_TILE_STRIDE};
    const int err = et_picture_resample(s->picture, 0, region, out);
    if (err)
        return err;
    et_cascade_scan(tile, RANK_STAGES);

    const int rows = et_cascade_windows(tile, tile->height);
    const int columns = et_cascade_windows(tile, tile->width);
    const float pitch = scale * (float)tile->step;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            const hint h = {{corner.x + pitch * (float)column, corner.y + pitch * (float)row,
                             scale * SIDE, scale * SIDE},
                            tile->passed[row][column]};
            if (h.passed >= HINT_STAGES && !ET_APPEND(&s->hints, h))
                return ET_ERR_MEMORY;
        }
    return ET_OK;
}

static int sweep_scale(search *s, et_box region, float scale)
{
    enum { STEP = 2, OVERLAP = SIDE - STEP };
    const int width = (int)(region.w / scale) + 2 * OVERHANG;
    const int height = (int)(region.h / scale) + 2 * OVERHANG;
    int err = ET_OK;
    for (int y = 0; !err && y + SIDE <= height; y += ET_TILE_HEIGHT - OVERLAP)
        for (int x = 0; !err && x + SIDE <= width; x += ET_TILE_WIDTH - OVERLAP) {
            s->tile->step = STEP;
            s->tile->width = ET_MIN(width - x, ET_TILE_WIDTH);
            s->tile->height = ET_MIN(height - y, ET_TILE_HEIGHT);
            const et_point corner = {region.x + (float)(x - OVERHANG) * scale,
                                     region.y + (float)(y - OVERHANG) * scale};
            err = sweep_tile(s, corner, scale);
        }
    return err;
}

/* `smallest` and `largest` are sides of windows. */
static int sweep(search *s, et_box region, float smallest, float largest)
{
    const int scales = (int)(logf(largest / smallest) / logf(SWEEP_RATIO) + 1.5f);
    int err = ET_OK;
    for (int i = 0; !err && i < scales; i++)
        err = sweep_scale(s, region, smallest / SIDE * powf(SWEEP_RATIO, (float)i));
    return err;
}

/* The neighbourhood of a hint, from which the fine grids are sampled. */
typedef struct patch {
    et_box window;
    float pixels[PATCH][PATCH];
} patch;

static et_point direction(float angle, float length)
{
    return (et_point){length * cosf(angle), length * sinf(angle)};
}

/* The point `u` steps of `across` from the origin, and `v` steps at a right angle to those. */
static et_point walk(et_point origin, et_point across, float u, float v)
{
    return (et_point){origin.x + u * across.x - v * across.y,
                      origin.y + u * across.y + v * across.x};
}

static float patch_at(const patch *p, et_point at)
{
    const int column = (int)at.x, row = (int)at.y;
    const float *above = &p->pixels[row][column], *below = &p->pixels[row + 1][column];
    const float right = at.x - (float)column;
    const float top = above[0] + right * (above[1] - above[0]);
    const float bottom = below[0] + right * (below[1] - below[0]);
    return top + (at.y - (float)row) * (bottom - top);
}

static void sample_grid(et_cascade_tile *tile, const patch *p, float zoom, float tilt)
{
    enum { SPAN = SIDE + GRID - 1 };
    const et_point centre = {(PATCH - 1) / 2.0f, (PATCH - 1) / 2.0f};
    const et_point across = direction(tilt, zoom * DETAIL);
    const et_point corner = walk(centre, across, (1 - SPAN) / 2.0f, (1 - SPAN) / 2.0f);
    tile->step = 1;
    tile->width = tile->height = SPAN;
    for (int y = 0; y < SPAN; y++)
        for (int x = 0; x < SPAN; x++)
            tile->pixels[y][x] = patch_at(p, walk(corner, across, (float)x, (float)y));
}

/* The grid's windows are `zoom` times the hint's size. */
static void vote_on_grid(et_cascade_tile *tile, const patch *p, float zoom, float tilt, tally *t)
{
    sample_grid(tile, p, zoom, tilt);
    et_cascade_scan(tile, ET_CASCADE_STAGES);

    const float side = zoom * p->window.w;
    const et_point across = direction(tilt, side / SIDE);
    const et_point first =
        walk(et_box_centre(p->window), across, (1 - GRID) / 2.0f, (1 - GRID) / 2.0f);
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++) {
            const float share = (float)(tile->passed[row][column] - VOTE_STAGES) /
                                (ET_CASCADE_STAGES - VOTE_STAGES);
            const et_point centre = walk(first, across, (float)column, (float)row);
            if (share > 0)
                count_vote(t, centre, side, tilt, share * share);
        }
}

static int cut_patch(patch *p, const et_picture *picture, et_box window)
{
    p->window = window;
    return et_picture_resample(picture, 0, et_box_scaled(window, PATCH / (DETAIL * SIDE)),
                               (et_raster){p->pixels[0], PATCH, PATCH, PATCH});
}

/* One round of votes settles the place and the tilt, and a second, centred there, the size. */
static int vote_around(search *s, et_box window, tally *t)
{
    static const float tilts[] = {-0.5f, -0.25f, 0, 0.25f, 0.5f};
    static const float zooms[] = {0.8f, 0.89f, 1, 1.12f, 1.25f};
    patch p;
    tally first = {0};
    int err = cut_patch(&p, s->picture, window);
    for (int i = 0; !err && i < ET_COUNT(tilts); i++)
        vote_on_grid(s->tile, &p, 1, tilts[i], &first);
    if (err || first.votes == 0)
        return err;
    err = cut_patch(&p, s->picture, mean_window(first));
    for (int i = 0; !err && i < ET_COUNT(zooms); i++)
        vote_on_grid(s->tile, &p, zooms[i], first.tilt / first.votes, t);
    return err;
}

/* The mean of the hints that agree with this one, which are then spent. */
static et_box merge_hints(search *s, int first)
{
    const et_box window = s->hints.items[first].window;
    tally t = {0};
    for (hint *h = s->hints.items + first; h < s->hints.items + s->hints.count; h++)
        if (h->passed && et_box_iou(h->window, window) > 0.4f) {
            count_vote(&t, et_box_centre(h->window), h->window.w, 0,
                       (float)(h->passed - HINT_STAGES + 1));
            h->passed = 0;
        }
    return mean_window(t);
}

static et_detection face_of(tally t)
{
    const et_box window = mean_window(t);
    const et_point centre = et_box_centre(window);
    const float side = window.w, tilt = t.tilt / t.votes;
    const float votes =
        t.votes * ET_MIN(side / TRUSTED_SIDE, 1) / (1 + powf(tilt / DOUBTFUL_TILT, 2));
    et_detection face = {
        .box = {centre.x + FACE.x * side, centre.y + FACE.y * side, FACE.w * side, FACE.h * side},
        .score = votes / (votes + EVEN_VOTES),
    };
    for (int i = 0; i < ET_LANDMARKS; i++)
        face.landmarks[i] = walk(centre, direction(tilt, side), LANDMARKS[i].x, LANDMARKS[i].y);
    return face;
}

/* Of two faces in one place, among those from `first` on, the surer stays. */
static int add_face(et_detections *found, int first, et_detection face)
{
    for (int i = first; i < found->count; i++)
        if (et_box_cover(found->items[i].box, face.box) > 0.5f &&
            found->items[i].score >= face.score)
            return ET_OK;
    for (int i = found->count - 1; i >= first; i--)
        if (et_box_cover(found->items[i].box, face.box) > 0.5f)
            found->items[i] = found->items[--found->count];
    return ET_APPEND(found, face) ? ET_OK : ET_ERR_MEMORY;
}

static int by_promise(const void *left, const void *right)
{
    const hint *a = left, *b = right;
    if (a->passed != b->passed)
        return ET_COMPARE(b->passed, a->passed);
    if (a->window.w != b->window.w)
        return ET_COMPARE(b->window.w, a->window.w);
    return a->window.y != b->window.y ? ET_COMPARE(a->window.y, b->window.y)
                                      : ET_COMPARE(a->window.x, b->window.x);
}

static int follow_hints(search *s, et_detections *found)
{
    if (s->hints.count)
        qsort(s->hints.items, (size_t)s->hints.count, sizeof(hint), by_promise);
    const int first = found->count;
    int err = ET_OK;
    for (int i = 0, followed = 0; !err && i < s->hints.count && followed < MOST_HINTS; i++) {
        if (!s->hints.items[i].passed)
            continue;
        followed++;
        tally t = {0};
        err = vote_around(s, merge_hints(s, i), &t);
        if (!err && t.votes >= LEAST_VOTES)
            err = add_face(found, first, face_of(t));
    }
    return err;
}

int et_cascade_find(const et_picture *picture, et_box region, float smallest, float largest,
                    et_detections *found)
{
    region = et_box_intersection(region, et_picture_bounds(picture));
    const float per_face = 1 / et_box_size(FACE);
    const float widest = fminf(region.w, region.h) * SIDE / (SIDE - 2 * OVERHANG);
    const float low = fmaxf(smallest * per_face, SIDE), high = fminf(largest * per_face, widest);
    if (low > high)
        return ET_OK;

    search s = {.picture = picture, .tile = malloc(sizeof(et_cascade_tile))};
    int err = s.tile ? sweep(&s, region, low, high) : ET_ERR_MEMORY;
    /* In a narrow search a face is expected in the middle, even one too tilted for the sweep. */
    const float likely = sqrtf(low * high);
    const hint middle = {et_box_around(et_box_centre(region), likely, likely), HINT_STAGES};
    if (!err && high < 2 * low && !ET_APPEND(&s.hints, middle))
        err = ET_ERR_MEMORY;
    if (!err)
        err = follow_hints(&s, found);
    free(s.hints.items);
    free(s.tile);
    return err;
}
