#include "base/resample.h"

#include "base/kernels.h"
#include "base/tone.h"
#include "base/util.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The samples that make one output value. Unused ones weigh nothing. */
typedef struct taps {
    int at[ET_TAPS];
    float weight[ET_TAPS];
} taps;

/* Averages `span` samples around `centre`. A span of one sample is linear interpolation; one too
 * wide for the taps is probed at even distances, which bounds the cost of a big reduction. */
static taps taps_around(float centre, float span, int size)
{
    taps t;
    const float from = centre - span / 2, to = centre + span / 2;
    const float first = floorf(from);
    for (int i = 0; i < ET_TAPS; i++) {
        float at = first + (float)i;
        if (span <= ET_TAPS - 1) {
            t.weight[i] = ET_MAX(0, ET_MIN(to, at + 1) - ET_MAX(from, at)) / span;
        } else {
            at = from + span * ((float)i + 0.5f) / ET_TAPS;
            t.weight[i] = 1.0f / ET_TAPS;
        }
        t.at[i] = (int)ET_CLAMP(at, 0, (float)(size - 1));
    }
    return t;
}

static float sample_at(const uint8_t *at, int depth)
{
    if (depth <= 8)
        return *at;
    uint16_t wide;
    memcpy(&wide, at, sizeof wide);
    return wide;
}

/* Blends the tapped rows into `line`, for the columns from `first` on. */
static void blend_rows(const et_plane *plane, taps rows, int first, int count, float *line)
{
    const uint8_t *row[ET_TAPS];
    for (int i = 0; i < ET_TAPS; i++) {
        row[i] = plane->origin + rows.at[i] * plane->step_y + first * plane->step_x;
        rows.weight[i] /= (float)(1 << (plane->depth - 8));
    }
    if (plane->step_x == 1) {
        et_best_kernels()->blend_bytes(line, row, rows.weight, count);
        return;
    }
    for (ptrdiff_t x = 0; x < count; x++) {
        line[x] = 0;
        for (int i = 0; i < ET_TAPS; i++)
            line[x] += rows.weight[i] * sample_at(row[i] + x * plane->step_x, plane->depth);
    }
}

/* Where the values go. Like a plane, it can be walked in any direction. */
typedef struct target {
    float *origin;
    ptrdiff_t step_x, step_y;
    int width, height;
} target;

/* Lines are taken several at a time, which reads each column's taps once for all of them. */
enum { LINES = 4 };

static void blend_columns(const taps *columns, const float *lines, ptrdiff_t length, target out)
{
    float *rows[LINES];
    for (int i = 0; i < LINES; i++)
        rows[i] = out.origin + ET_MIN(i, out.height - 1) * out.step_y;
    for (ptrdiff_t x = 0; x < out.width; x++) {
        const taps t = columns[x];
        float sums[LINES];
        for (int i = 0; i < LINES; i++) {
            const float *line = lines + ET_MIN(i, out.height - 1) * length;
            sums[i] = (t.weight[0] * line[t.at[0]] + t.weight[1] * line[t.at[1]]) +
                      (t.weight[2] * line[t.at[2]] + t.weight[3] * line[t.at[3]]);
        }
        for (int i = 0; i < LINES; i++)
            rows[i][x * out.step_x] = sums[i];
    }
}

static int resample(const et_plane *plane, et_box region, target out)
{
    if (out.width < 1)
        return ET_OK;
    const float dx = region.w / (float)out.width, dy = region.h / (float)out.height;
    const ptrdiff_t length = plane->width;
    taps *columns = malloc((size_t)out.width * sizeof *columns + LINES * length * sizeof(float));
    if (!columns)
        return ET_ERR_MEMORY;
    float *lines = (float *)(columns + out.width);
    for (int x = 0; x < out.width; x++)
        columns[x] = taps_around(region.x + ((float)x + 0.5f) * dx, ET_MAX(dx, 1), plane->width);
    const int first = columns[0].at[0], count = columns[out.width - 1].at[ET_TAPS - 1] - first + 1;
    for (int y = 0; y < out.height; y += LINES) {
        const target band = {out.origin + y * out.step_y, out.step_x, out.step_y, out.width,
                             ET_MIN(LINES, out.height - y)};
        for (int i = 0; i < band.height; i++) {
            const float centre = region.y + ((float)(y + i) + 0.5f) * dy;
            blend_rows(plane, taps_around(centre, ET_MAX(dy, 1), plane->height), first, count,
                       lines + i * length + first);
        }
        blend_columns(columns, lines, length, band);
    }
    free(columns);
    return ET_OK;
}

int et_plane_resample(const et_plane *plane, et_box region, et_raster out)
{
    /* Turned and mirrored planes are read in the order of their memory, and written turned. */
    et_plane p = *plane;
    target to = {out.values, 1, out.stride, out.width, out.height};
    if (labs(p.step_x) > labs(p.step_y)) {
        p = (et_plane){p.origin, p.step_y, p.step_x, p.height, p.width, p.depth};
        to = (target){to.origin, to.step_y, to.step_x, to.height, to.width};
        region = (et_box){region.y, region.x, region.h, region.w};
    }
    if (p.step_x < 0) {
        p.origin += (p.width - 1) * p.step_x;
        p.step_x = -p.step_x;
        to.origin += (to.width - 1) * to.step_x;
        to.step_x = -to.step_x;
        region.x = (float)p.width - region.x - region.w;
    }
    return resample(&p, region, to);
}

int et_picture_resample(const et_picture *picture, int plane, et_box region, et_raster out)
{
    static const uint8_t neutral = 128;
    static const et_plane no_chroma = {&neutral, 1, 1, 1, 1, 8};
    const et_plane *p = plane < picture->plane_count ? &picture->planes[plane] : &no_chroma;
    const et_box bounds = et_picture_bounds(picture);
    const float kx = (float)p->width / bounds.w, ky = (float)p->height / bounds.h;
    const int status = et_plane_resample(
        p, (et_box){region.x * kx, region.y * ky, region.w * kx, region.h * ky}, out);
    if (!status && picture->pq)
        et_tone_map(out, plane, picture->full_range);
    return status;
}
