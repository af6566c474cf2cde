#include "face/yunet.h"

#include "base/resample.h"

#include <stdlib.h>

#define LEAST_SCORE 0.25f

/* Turns luma in the green row, and chroma of half its length, into blue, green and red (BT.601). */
static void colour_row(float *restrict blue, float *restrict green, float *restrict red,
                       const float *restrict cb, const float *restrict cr, int width,
                       bool full_range)
{
    const float black = full_range ? 0 : 16, gain = full_range ? 1 : 255.0f / 219;
#pragma omp simd
    for (ptrdiff_t pair = 0; pair < width / 2; pair++)
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            const ptrdiff_t x = 2 * pair + i;
            const float luma = green[x] - black, u = cb[pair] - 128, v = cr[pair] - 128;
            blue[x] = gain * (luma + 1.772f * u);
            green[x] = gain * (luma - 0.344f * u - 0.714f * v);
            red[x] = gain * (luma + 1.402f * v);
        }
}

static int fill_input(float *planes, const et_picture *picture, et_box region, int width,
                      int height)
{
    const ptrdiff_t size = (ptrdiff_t)width * height;
    float *chroma = malloc((size_t)size / 2 * sizeof *chroma);
    if (!chroma)
        return ET_ERR_MEMORY;
    int status =
        et_picture_resample(picture, 0, region, (et_raster){planes + size, width, height, width});
    for (int i = 0; i < 2 && !status; i++)
        status = et_picture_resample(
            picture, i + 1, region,
            (et_raster){chroma + i * size / 4, width / 2, height / 2, width / 2});
    for (ptrdiff_t y = 0; y < height && !status; y++) {
        float *blue = planes + y * width;
        const float *cb = chroma + y / 2 * (width / 2);
        colour_row(blue, blue + size, blue + 2 * size, cb, cb + size / 4, width,
                   picture->full_range);
    }
    free(chroma);
    return status;
}

/* The net predicts one face for each cell of three grids. */
enum { CLASS, OBJECT, BOX, POINTS, OUTPUTS };
static const size_t values_per_cell[OUTPUTS] = {1, 1, 4, (size_t)2 * ET_LANDMARKS};
static const struct grid {
    int stride;
    const char *outputs[OUTPUTS];
} grids[] = {
    {8, {"cls_8", "obj_8", "bbox_8", "kps_8"}},
    {16, {"cls_16", "obj_16", "bbox_16", "kps_16"}},
    {32, {"cls_32", "obj_32", "bbox_32", "kps_32"}},
};

static et_detection read_cell(const float *box, const float *points, et_box cell, float score)
{
    const et_point centre = {cell.x + box[0] * cell.w, cell.y + box[1] * cell.h};
    et_detection face = {.box = et_box_around(centre, expf(box[2]) * cell.w, expf(box[3]) * cell.h),
                         .score = score};
    for (ptrdiff_t i = 0; i < ET_LANDMARKS; i++)
        face.landmarks[i] =
            (et_point){cell.x + points[2 * i] * cell.w, cell.y + points[2 * i + 1] * cell.h};
    return face;
}

static int read_grid(et_net_copy *copy, const struct grid *grid, et_box region, int columns,
                     int rows, et_detections *found)
{
    const float *out[OUTPUTS];
    for (int i = 0; i < OUTPUTS; i++) {
        const size_t count = (size_t)columns * (size_t)rows * values_per_cell[i];
        const int status = et_net_output(copy, grid->outputs[i], count, &out[i]);
        if (status)
            return status;
    }
    const float w = region.w / (float)columns, h = region.h / (float)rows;
    for (int i = 0; i < columns * rows; i++) {
        const float score = sqrtf(ET_CLAMP(out[CLASS][i], 0, 1) * ET_CLAMP(out[OBJECT][i], 0, 1));
        if (!(score >= LEAST_SCORE))
            continue;
        const div_t at = div(i, columns);
        const et_box cell = {region.x + (float)at.rem * w, region.y + (float)at.quot * h, w, h};
        const et_detection face = read_cell(out[BOX] + i * values_per_cell[BOX],
                                            out[POINTS] + i * values_per_cell[POINTS], cell, score);
        if (isnormal(et_box_area(face.box)) && !ET_APPEND(found, face))
            return ET_ERR_MEMORY;
    }
    return ET_OK;
}

static int better_first(const void *a, const void *b)
{
    return ET_COMPARE(((const et_detection *)b)->score, ((const et_detection *)a)->score);
}

/* Keeps the best of each cluster of cells that saw one face, and moves it to their mean, which
 * is steadier than any one of them. Returns how many remain. */
static int merge_neighbours(et_detection *faces, int count)
{
    qsort(faces, (size_t)count, sizeof *faces, better_first);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (faces[i].score == 0)
            continue;
        et_detection mean = faces[i];
        float votes = 1;
        for (int j = i + 1; j < count; j++) {
            const float iou = faces[j].score > 0 ? et_box_iou(faces[i].box, faces[j].box) : 0;
            if (iou > 0.6f && faces[j].score > 0.8f * faces[i].score)
                et_detection_blend(&mean, &faces[j], 1 / ++votes);
            if (iou > 0.3f)
                faces[j].score = 0;
        }
        faces[kept++] = mean;
    }
    return kept;
}

int et_yunet_find(et_net *net, const et_picture *picture, et_box region, int width, int height,
                  et_detections *found)
{
    const int first = found->count;
    et_net_copy *copy;
    float *planes;
    int status = et_net_borrow(net, &copy);
    if (!status)
        status = et_net_input(copy, width, height, &planes);
    if (!status)
        status = fill_input(planes, picture, region, width, height);
    if (!status)
        status = et_net_run(copy);
    for (const struct grid *grid = grids; grid < grids + ET_COUNT(grids) && !status; grid++)
        status = read_grid(copy, grid, region, width / grid->stride, height / grid->stride, found);
    et_net_return(&copy);
    if (found->count > first)
        found->count = first + merge_neighbours(found->items + first, found->count - first);
    return status;
}
