/* A view says which way the edges run in each cell of a grid over the face, compared with the
 * cells around it. Unlike grey levels, that outlasts a change of light or a small movement.
 *
 * The edges are pooled once, on a grid twice as fine as a view's. Every other row and column of
 * it is a view, which gives four shifts of half a cell; their mirror images are the other four. */
#include "face/pixels.h"

#include "base/util.h"

#include <math.h>

enum { BINS = 12, SIDE = 10, FINE_SIDE = 2 * SIDE };

_Static_assert(ET_PIXEL_DIMENSION == SIDE * SIDE * BINS, "a view is a grid of histograms");

/* Pixels from one fine cell to the next. The grid leaves out the crop's rim, which is backdrop. */
static const float PITCH = 2.5F;

/* Edge strength by direction, all the way round: dark to light differs from light to dark. */
typedef float histogram[BINS];

/* A row or column of pixels counts towards the four nearest fine cells, less with distance. */
typedef struct reach {
    int first, end;
    float weights[FINE_SIDE];
} reach;

static reach reach_of(int pixel)
{
    const float at = ((float)pixel - (ET_CROP_SIDE - 1) / 2.0F) / PITCH + (FINE_SIDE - 1) / 2.0F;
    const int before = (int)floorf(at);
    reach r = {.first = ET_MAX(before - 1, 0), .end = ET_MIN(before + 3, FINE_SIDE)};
    for (int cell = r.first; cell < r.end; cell++)
        r.weights[cell] = 2 - fabsf(at - (float)cell);
    return r;
}

static void pool_row(const uint8_t *row, const reach *reaches, histogram *cells)
{
    for (int x = 1; x < ET_CROP_SIDE - 1; x++) {
        const float dx = (float)(row[x + 1] - row[x - 1]);
        const float dy = (float)(row[x + ET_CROP_SIDE] - row[x - ET_CROP_SIDE]);
        const float strength = sqrtf(dx * dx + dy * dy);
        const float direction = BINS + atan2f(dy, dx) * (float)(BINS / (2 * M_PI));
        const int bin = (int)direction;
        const float to_next = strength * (direction - (float)bin);
        for (int cell = reaches[x].first; cell < reaches[x].end; cell++) {
            cells[cell][bin % BINS] += reaches[x].weights[cell] * (strength - to_next);
            cells[cell][(bin + 1) % BINS] += reaches[x].weights[cell] * to_next;
        }
    }
}

/* Adds to a zeroed grid. The square root keeps a few strong edges from drowning the rest. */
static void pool(const uint8_t *pixels, histogram fine[FINE_SIDE][FINE_SIDE])
{
    reach reaches[ET_CROP_SIDE];
    for (int i = 0; i < ET_CROP_SIDE; i++)
        reaches[i] = reach_of(i);
    for (ptrdiff_t y = 1; y < ET_CROP_SIDE - 1; y++) {
        histogram row[FINE_SIDE] = {{0}};
        pool_row(pixels + y * ET_CROP_SIDE, reaches, row);
        for (int cell = reaches[y].first; cell < reaches[y].end; cell++)
            for (int x = 0; x < FINE_SIDE; x++)
                for (int bin = 0; bin < BINS; bin++)
                    fine[cell][x][bin] += reaches[y].weights[cell] * row[x][bin];
    }
    for (int i = 0; i < FINE_SIDE * FINE_SIDE; i++) {
        float *cell = fine[i / FINE_SIDE][i % FINE_SIDE];
        for (int bin = 0; bin < BINS; bin++)
            cell[bin] = sqrtf(cell[bin]);
    }
}

/* How a cell differs from its neighbours in the same view, of which the rim has fewer. */
static void stand_out(histogram fine[FINE_SIDE][FINE_SIDE], int y, int x, float *out)
{
    histogram sum = {0};
    float count = 0;
    for (int v = ET_MAX(y - 2, y % 2); v <= y + 2 && v < FINE_SIDE; v += 2)
        for (int u = ET_MAX(x - 2, x % 2); u <= x + 2 && u < FINE_SIDE; u += 2) {
            for (int bin = 0; bin < BINS; bin++)
                sum[bin] += fine[y][x][bin] - fine[v][u][bin];
            count++;
        }
    for (int bin = 0; bin < BINS; bin++)
        out[bin] = sum[bin] / count;
}

static float length(const float *values, int count)
{
    float squares = 0;
#pragma omp simd reduction(+ : squares)
    for (int i = 0; i < count; i++)
        squares += values[i] * values[i];
    return sqrtf(squares);
}

static void divide(float *values, int count, float by)
{
    for (int i = 0; i < count && by > 0; i++)
        values[i] /= by;
}

/* Gives the cells a like say, short of making much of faint ones, and the view unit length. */
static void balance(float *view)
{
    const float faint = 0.5F * length(view, ET_PIXEL_DIMENSION) / SIDE;
    for (float *cell = view; cell < view + ET_PIXEL_DIMENSION; cell += BINS)
        divide(cell, BINS, length(cell, BINS) + faint);
    divide(view, ET_PIXEL_DIMENSION, length(view, ET_PIXEL_DIMENSION));
}

/* In a mirror the columns run backwards, and the direction a becomes pi - a. */
static void mirror(const float *view, float *out)
{
    for (int y = 0; y < SIDE; y++)
        for (int x = SIDE - 1; x >= 0; x--)
            for (int bin = 0; bin < BINS; bin++)
                *out++ = view[(y * SIDE + x) * BINS + (BINS + BINS / 2 - bin) % BINS];
}

void et_pixel_views(const uint8_t *crop_pixels, float *views)
{
    histogram fine[FINE_SIDE][FINE_SIDE] = {{{0}}};
    pool(crop_pixels, fine);
    for (ptrdiff_t shift = 0; shift < ET_PIXEL_VIEWS / 2; shift++) {
        float *view = views + 2 * shift * ET_PIXEL_DIMENSION, *cell = view;
        for (int y = (int)shift / 2; y < FINE_SIDE; y += 2)
            for (int x = (int)shift % 2; x < FINE_SIDE; x += 2, cell += BINS)
                stand_out(fine, y, x, cell);
        balance(view);
        mirror(view, view + ET_PIXEL_DIMENSION);
    }
}
