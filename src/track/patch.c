#include "track/patch.h"

#include "base/box.h"
#include "base/resample.h"

#include <cblas.h>

#define PATCH_FACES 1.1f               /* a little hair and jaw help to hold on */
#define FLAT (0.25f * ET_PATCH_VALUES) /* less energy than this is noise */
enum { CENTRE = ET_SHIFTS / 2, KNOWN_ORDER = 4 };

/* Of a square, column by column. OpenBLAS's sum would round by where the values lie in memory, and
 * so differ from run to run. */
static inline float mean_of(const float *values, int side)
{
    float columns[ET_SEARCH_SIDE] = {0}, sum = 0;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            columns[x] += *values++;
    for (int x = 0; x < side; x++)
        sum += columns[x];
    return sum / (float)(side * side);
}

int et_patch_take(et_patch *patch, const et_picture *picture, et_box face)
{
    float *values = patch->values;
    const int status =
        et_picture_resample(picture, 0, et_box_scaled(face, PATCH_FACES),
                            (et_raster){values, ET_PATCH_SIDE, ET_PATCH_SIDE, ET_PATCH_SIDE});
    if (status)
        return status;
    const float mean = mean_of(values, ET_PATCH_SIDE);
    for (int i = 0; i < ET_PATCH_VALUES; i++)
        values[i] -= mean;
    const float energy = et_patch_similarity(patch, patch);
    cblas_sscal(ET_PATCH_VALUES, energy > FLAT ? 1 / sqrtf(energy) : 0, values, 1);
    return ET_OK;
}

float et_patch_similarity(const et_patch *a, const et_patch *b)
{
    return cblas_sdot(ET_PATCH_VALUES, a->values, 1, b->values, 1);
}

/* The sum of the area's values under each position of a patch. */
static void sum_under(float sums[ET_SHIFTS * ET_SHIFTS], const float *area)
{
    float rows[ET_SEARCH_SIDE][ET_SHIFTS] = {0};
    for (int y = 0; y < ET_SEARCH_SIDE; y++)
        for (int x = 0; x < ET_PATCH_SIDE; x++)
            for (int dx = 0; dx < ET_SHIFTS; dx++)
                rows[y][dx] += area[y * ET_SEARCH_SIDE + x + dx];
    for (int dy = 0; dy < ET_SHIFTS; dy++)
        for (int dx = 0; dx < ET_SHIFTS; dx++) {
            float sum = 0;
            for (int y = 0; y < ET_PATCH_SIDE; y++)
                sum += rows[y + dy][dx];
            sums[dy * ET_SHIFTS + dx] = sum;
        }
}

static void correlate(float scores[ET_SHIFTS * ET_SHIFTS], float *area, const et_patch *patch)
{
    enum { VALUES = ET_SEARCH_SIDE * ET_SEARCH_SIDE };
    float squares[VALUES], sums[ET_SHIFTS * ET_SHIFTS], energies[ET_SHIFTS * ET_SHIFTS];
    const float mean = mean_of(area, ET_SEARCH_SIDE);
    for (int i = 0; i < VALUES; i++) {
        area[i] -= mean; /* keeps the energies precise */
        squares[i] = area[i] * area[i];
    }
    sum_under(sums, area);
    sum_under(energies, squares);
    et_best_kernels()->correlate(scores, area, patch->values);
    for (int i = 0; i < ET_SHIFTS * ET_SHIFTS; i++) {
        const float energy = energies[i] - sums[i] * sums[i] / ET_PATCH_VALUES;
        scores[i] /= sqrtf(energy > FLAT ? energy : FLAT);
    }
}

/* Where a parabola through the peak and its neighbours has its top, from the area's centre. */
static float fine_shift(const float *peak, int at, ptrdiff_t step)
{
    const bool inner = at > 0 && at < ET_SHIFTS - 1;
    const float curve = inner ? peak[-step] - 2 * peak[0] + peak[step] : 0;
    return (float)(at - CENTRE) + (curve < 0 ? (peak[-step] - peak[step]) / (2 * curve) : 0);
}

int et_patch_search(const et_patch *patch, const et_picture *picture, et_box *face,
                    float *similarity)
{
    const et_box seen = et_box_scaled(*face, PATCH_FACES);
    const float dx = seen.w / ET_PATCH_SIDE, dy = seen.h / ET_PATCH_SIDE;
    const et_box region = {seen.x - CENTRE * dx, seen.y - CENTRE * dy, ET_SEARCH_SIDE * dx,
                           ET_SEARCH_SIDE * dy};
    float area[ET_SEARCH_SIDE * ET_SEARCH_SIDE], scores[ET_SHIFTS * ET_SHIFTS];
    const int status = et_picture_resample(
        picture, 0, region, (et_raster){area, ET_SEARCH_SIDE, ET_SEARCH_SIDE, ET_SEARCH_SIDE});
    if (status)
        return status;
    correlate(scores, area, patch);
    int best = CENTRE * ET_SHIFTS + CENTRE;
    for (int i = 0; i < ET_SHIFTS * ET_SHIFTS; i++)
        if (scores[i] > scores[best])
            best = i;
    face->x += dx * fine_shift(scores + best, best % ET_SHIFTS, 1);
    face->y += dy * fine_shift(scores + best, best / ET_SHIFTS, ET_SHIFTS);
    *similarity = scores[best];
    return ET_OK;
}

int et_patch_novelty(const et_patch *patch, const et_window *known, float *novelty)
{
    *novelty = 1;
    if (!et_window_count(known))
        return ET_OK;
    et_subspace *subspace;
    const int status = et_window_subspace(
        known, &(et_pca_settings){.share = 1, .max_order = KNOWN_ORDER}, &subspace);
    if (!status) {
        *novelty = (float)et_subspace_residual(subspace, patch->values);
        et_subspace_free(&subspace);
    }
    return status;
}
