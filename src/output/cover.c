#include "output/cover.h"

#include "base/box.h"
#include "base/util.h"

#include <string.h>

/* Averages along each side of a cover. */
enum { BLUR_CELLS = 3, MOSAIC_CELLS = 4 };

/* A blur is the superellipse u^4 + v^4 <= 1, and fades out over this share of its radius. */
static const float FEATHER = 0.18f;

/* The samples of one plane from (left, top) to just before (right, bottom). */
typedef struct patch {
    uint8_t *origin;
    ptrdiff_t stride;
    int left, top, right, bottom;
} patch;

/* Wide enough that the superellipse holds the corners of the face's box. */
static et_box with_margin(et_box face)
{
    const et_point centre = et_box_centre(face);
    return et_box_around((et_point){centre.x, centre.y - 0.05f * face.h}, 1.35f * face.w + 4,
                         1.4f * face.h + 4);
}

static patch patch_of(const et_canvas *canvas, int plane, int shift, et_box box)
{
    const float width = (float)((canvas->width + shift) >> shift);
    const float height = (float)((canvas->height + shift) >> shift);
    return (patch){canvas->planes[plane],
                   canvas->strides[plane],
                   (int)ET_CLAMP(floorf(box.x), 0, width),
                   (int)ET_CLAMP(floorf(box.y), 0, height),
                   (int)ET_CLAMP(ceilf(box.x + box.w), 0, width),
                   (int)ET_CLAMP(ceilf(box.y + box.h), 0, height)};
}

/* One of `cells` by `cells`; never empty. */
static patch cell_of(patch p, int column, int row, int cells)
{
    const int w = p.right - p.left, h = p.bottom - p.top;
    const int left = p.left + w * column / cells, top = p.top + h * row / cells;
    return (patch){p.origin,
                   p.stride,
                   left,
                   top,
                   ET_MAX(left + 1, p.left + w * (column + 1) / cells),
                   ET_MAX(top + 1, p.top + h * (row + 1) / cells)};
}

static float mean_of(patch p)
{
    uint64_t sum = 0;
    for (int y = p.top; y < p.bottom; y++)
        for (int x = p.left; x < p.right; x++)
            sum += p.origin[y * p.stride + x];
    return (float)sum / ((float)(p.right - p.left) * (float)(p.bottom - p.top));
}

static void fill(patch p, int value)
{
    for (int y = p.top; y < p.bottom; y++)
        memset(p.origin + y * p.stride + p.left, value, (size_t)(p.right - p.left));
}

static void tile(patch p)
{
    for (int i = 0; i < MOSAIC_CELLS * MOSAIC_CELLS; i++) {
        const patch cell = cell_of(p, i % MOSAIC_CELLS, i / MOSAIC_CELLS, MOSAIC_CELLS);
        fill(cell, (int)lroundf(mean_of(cell)));
    }
}

/* The quadratic Bézier curve of three values, which never leaves their range. */
static inline float curve(float a, float b, float c, float t)
{
    return a + t * (2 * (b - a) + t * (a - 2 * b + c));
}

static inline float fourth_power(float x)
{
    return (x * x) * (x * x);
}

/* Lays a Bézier surface over the patch, wholly so inside the superellipse of `solid`. */
static void blur(patch p, et_box solid)
{
    float m[BLUR_CELLS][BLUR_CELLS];
    for (int i = 0; i < BLUR_CELLS * BLUR_CELLS; i++)
        m[i / BLUR_CELLS][i % BLUR_CELLS] =
            mean_of(cell_of(p, i % BLUR_CELLS, i / BLUR_CELLS, BLUR_CELLS));
    const et_point centre = et_box_centre(solid);
    const float fade = 1 / (fourth_power(1 + FEATHER) - 1);
    const float to_u = 2 / solid.w, to_t = 1 / (float)(p.right - p.left);
    for (int y = p.top; y < p.bottom; y++) {
        const float s = (float)(y - p.top) / (float)(p.bottom - p.top);
        const float a = curve(m[0][0], m[1][0], m[2][0], s),
                    b = curve(m[0][1], m[1][1], m[2][1], s),
                    c = curve(m[0][2], m[1][2], m[2][2], s);
        const float v4 = fourth_power(((float)y + 0.5f - centre.y) * 2 / solid.h);
        uint8_t *row = p.origin + y * p.stride;
        for (int x = p.left; x < p.right; x++) {
            const float beyond =
                (fourth_power(((float)x + 0.5f - centre.x) * to_u) + v4 - 1) * fade;
            const float k = ET_CLAMP(beyond, 0.f, 1.f), shown = k * k * (3 - 2 * k);
            const float smooth = curve(a, b, c, (float)(x - p.left) * to_t);
            row[x] = (uint8_t)(int)(smooth + shown * ((float)row[x] - smooth) + 0.5f);
        }
    }
}

void et_cover_face(et_canvas *canvas, et_box face, et_cover cover)
{
    const et_box box = with_margin(face);
    for (int plane = 0; plane < 3; plane++) {
        const int shift = plane ? canvas->chroma_shift : 0;
        const float scale = shift ? 0.5f : 1;
        const et_box solid = {box.x * scale, box.y * scale, box.w * scale, box.h * scale};
        const patch p =
            patch_of(canvas, plane, shift,
                     cover == ET_COVER_BLUR ? et_box_scaled(solid, 1 + FEATHER) : solid);
        if (p.left >= p.right || p.top >= p.bottom)
            continue;
        if (cover == ET_COVER_BLUR)
            blur(p, solid);
        else if (cover == ET_COVER_MOSAIC)
            tile(p);
        else
            fill(p, plane ? 128 : canvas->full_range ? 0 : 16);
    }
}
