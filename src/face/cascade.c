/* Faces are found in two passes. A coarse sweep through the cascade's early stages leaves hints.
 * Around each, a fine grid of windows goes through all the stages and votes: the votes' sum says
 * how sure the face is, and their mean is a box that moves smoothly from frame to frame. */
#include "face/cascade.h"

#include "base/resample.h"
#include "face/cascade_scan.h"

#include <stdlib.h>

enum {
    SIDE = ET_CASCADE_SIDE,
    OVERHANG = 2,     /* pixels of a window that may lie outside the region */
    HINT_STAGES = 12, /* that a window of the sweep must pass */
    VOTE_STAGES = 16, /* past which a window starts to count */
    FINE_SCALES = 2,  /* on either side of a hint's */
    MOST_HINTS = 16 * ET_MAX_FACES,
};

static const float COARSE_RATIO = 1.2f, FINE_RATIO = 1.12f;
static const float LEAST_VOTES = 2, EVEN_VOTES = 8; /* to be reported, and to score a half */

/* The median face in a window, as YuNet draws it: shares of the window's side from its corner. */
static const et_box FACE = {0.12f, 0, 0.76f, 1};
static const et_point LANDMARKS[ET_LANDMARKS] = {
    {0.31f, 0.39f}, {0.69f, 0.39f}, {0.5f, 0.6f}, {0.35f, 0.77f}, {0.65f, 0.77f}};

/* A weighted mean of windows. */
typedef struct tally {
    float x, y, side, votes;
} tally;

typedef struct hint {
    et_box window;
    int passed; /* stages; 0 once it has been dealt with */
} hint;

/* A part of the picture's luma, which is swapped for smaller copies as the windows grow. */
typedef struct canvas {
    et_plane plane;
    et_box covers;
    uint8_t *copy;
} canvas;

typedef struct search {
    const et_picture *picture;
    et_tile *tile;
    ET_ARRAY(hint) hints;
} search;

static void count_vote(tally *t, et_box window, float weight)
{
    const et_point centre = et_box_centre(window);
    *t = (tally){t->x + weight * centre.x, t->y + weight * centre.y, t->side + weight * window.w,
                 t->votes + weight};
}

static et_box mean_window(tally t)
{
    const float side = t.side / t.votes;
    return et_box_around((et_point){t.x / t.votes, t.y / t.votes}, side, side);
}

static canvas whole_canvas(const et_picture *picture)
{
    return (canvas){picture->planes[0], et_picture_bounds(picture), NULL};
}

/* Fills the tile with pixels of side `scale`, from `corner` on. */
static int read_tile(et_tile *tile, const canvas *c, et_point corner, float scale)
{
    const float x = (float)c->plane.width / c->covers.w, y = (float)c->plane.height / c->covers.h;
    const et_box samples = {(corner.x - c->covers.x) * x, (corner.y - c->covers.y) * y,
                            (float)tile->width * scale * x, (float)tile->height * scale * y};
    const et_raster out = {tile->pixels[0], tile->width, tile->height, ET_TILE_STRIDE};
    return et_plane_resample(&c->plane, samples, out);
}

static et_box tile_window(const et_tile *tile, et_point corner, float scale, int row, int column)
{
    const float pitch = scale * (float)tile->step;
    return (et_box){corner.x + pitch * (float)column, corner.y + pitch * (float)row, scale * SIDE,
                    scale * SIDE};
}

static void store_tile(const et_tile *tile, uint8_t *restrict to, ptrdiff_t stride)
{
    for (int y = 0; y < tile->height; y++)
        for (int x = 0; x < tile->width; x++)
            to[y * stride + x] = (uint8_t)(int)tile->pixels[y][x];
}

/* Makes the canvas a copy of `region` with pixels of side `scale`, if that halves its own. */
static int shrink_canvas(canvas *c, et_tile *tile, et_box region, float scale)
{
    if (scale < 2 * c->covers.h / (float)c->plane.height)
        return ET_OK;
    const int width = (int)ceilf(region.w / scale), height = (int)ceilf(region.h / scale);
    uint8_t *copy = malloc((size_t)width * (size_t)height);
    if (!copy)
        return ET_ERR_MEMORY;
    int err = ET_OK;
    for (int y = 0; !err && y < height; y += ET_TILE_HEIGHT)
        for (int x = 0; !err && x < width; x += ET_TILE_WIDTH) {
            tile->width = ET_MIN(width - x, ET_TILE_WIDTH);
            tile->height = ET_MIN(height - y, ET_TILE_HEIGHT);
            const et_point corner = {region.x + (float)x * scale, region.y + (float)y * scale};
            if (!(err = read_tile(tile, c, corner, scale)))
                store_tile(tile, copy + (ptrdiff_t)y * width + x, width);
        }
    free(c->copy);
    *c = (canvas){{copy, 1, width, width, height, 8},
                  {region.x, region.y, (float)width * scale, (float)height * scale},
                  copy};
    return err;
}

static int sweep_tile(search *s, const canvas *c, et_point corner, float scale)
{
    et_tile *tile = s->tile;
    const int err = read_tile(tile, c, corner, scale);
    if (err)
        return err;
    et_tile_scan(tile, HINT_STAGES + 3); /* the extra stages rank the hints */
    const int rows = et_tile_windows(tile, tile->height);
    const int columns = et_tile_windows(tile, tile->width);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            const int passed = tile->passed[row][column];
            if (passed >= HINT_STAGES &&
                !ET_APPEND(&s->hints,
                           (hint){tile_window(tile, corner, scale, row, column), passed}))
                return ET_ERR_MEMORY;
        }
    return ET_OK;
}

static int sweep_scale(search *s, const canvas *c, et_box region, float scale)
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
            err = sweep_tile(s, c, corner, scale);
        }
    return err;
}

/* `smallest` and `largest` are sides of windows. */
static int sweep(search *s, et_box region, float smallest, float largest)
{
    canvas c = whole_canvas(s->picture);
    const int scales = (int)(logf(largest / smallest) / logf(COARSE_RATIO) + 1.5f);
    int err = ET_OK;
    for (int i = 0; !err && i < scales; i++) {
        const float scale = smallest / SIDE * powf(COARSE_RATIO, (float)i);
        err = shrink_canvas(&c, s->tile, region, scale / 1.4f);
        if (!err)
            err = sweep_scale(s, &c, region, scale);
    }
    free(c.copy);
    return err;
}

static int vote_at_scale(et_tile *tile, const canvas *c, et_point centre, float scale, tally *t)
{
    enum { GRID = ET_CASCADE_LANES, SPAN = SIDE + GRID - 1 };
    const et_point corner = {centre.x - scale * SPAN / 2, centre.y - scale * SPAN / 2};
    tile->step = 1;
    tile->width = tile->height = SPAN;
    const int err = read_tile(tile, c, corner, scale);
    if (err)
        return err;
    et_tile_scan(tile, ET_CASCADE_STAGES);
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++) {
            const float share = (float)(tile->passed[row][column] - VOTE_STAGES) /
                                (ET_CASCADE_STAGES - VOTE_STAGES);
            if (share > 0)
                count_vote(t, tile_window(tile, corner, scale, row, column), share * share);
        }
    return ET_OK;
}

/* From the middle scale outwards, giving up where the first finds nothing. */
static int vote_around(search *s, et_box window, tally *t)
{
    canvas c = whole_canvas(s->picture);
    const float scale = window.w / SIDE;
    int err = shrink_canvas(&c, s->tile, et_box_scaled(window, 1.75f), scale / 2);
    for (int i = 0; !err && i <= 2 * FINE_SCALES && (i == 0 || t->votes > 0); i++) {
        const int away = i % 2 ? (i + 1) / 2 : -i / 2;
        err = vote_at_scale(s->tile, &c, et_box_centre(window),
                            scale * powf(FINE_RATIO, (float)away), t);
    }
    free(c.copy);
    return err;
}

/* The mean of the hints that agree with this one, which are then spent. */
static et_box merge_hints(search *s, int first)
{
    const et_box window = s->hints.items[first].window;
    tally t = {0};
    for (hint *h = s->hints.items + first; h < s->hints.items + s->hints.count; h++)
        if (h->passed && et_box_iou(h->window, window) > 0.4f) {
            count_vote(&t, h->window, (float)(h->passed - HINT_STAGES + 1));
            h->passed = 0;
        }
    return mean_window(t);
}

static et_detection face_in(et_box window, float votes)
{
    const float side = window.w;
    et_detection face = {
        .box = {window.x + FACE.x * side, window.y + FACE.y * side, FACE.w * side, FACE.h * side},
        .score = votes / (votes + EVEN_VOTES),
    };
    for (int i = 0; i < ET_LANDMARKS; i++)
        face.landmarks[i] =
            (et_point){window.x + LANDMARKS[i].x * side, window.y + LANDMARKS[i].y * side};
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
            err = add_face(found, first, face_in(mean_window(t), t.votes));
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

    search s = {.picture = picture, .tile = malloc(sizeof(et_tile))};
    int err = s.tile ? sweep(&s, region, low, high) : ET_ERR_MEMORY;
    if (!err)
        err = follow_hints(&s, found);
    free(s.hints.items);
    free(s.tile);
    return err;
}
