#include "face/cascade_scan.h"

#include "base/util.h"

#include <math.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))
#define EACH_LANE(i) _Pragma("omp simd") for (int(i) = 0; (i) < LANES; (i)++)

enum {
    LANES = ET_CASCADE_LANES,
    INNER = ET_CASCADE_SIDE - 2, /* contrast is measured without the window's rim */
    GAIN = 8,                    /* keeps dark faces' detail, and a window's squares in 31 bits */
    FLAT = 6,                    /* grey levels of deviation that no face is below */
};

/* The sums wrap, which does no harm to their differences. Zeros pad the rows for the lanes that
 * reach past the last window. */
INLINE void integrate(et_cascade_tile *tile, int step)
{
    const int columns = ET_MIN((tile->width + 1) / step + LANES, ET_TILE_STRIDE / step);
    uint32_t sums[ET_TILE_STRIDE] = {0}, squares[ET_TILE_STRIDE] = {0};
    memset(tile->sums, 0, sizeof sums);
    memset(tile->squares, 0, sizeof squares);
    for (int y = 0; y < tile->height; y++) {
        for (int x = 0; x < tile->width; x++) {
            const uint32_t value = (uint32_t)(int)(tile->pixels[y][x] * GAIN);
            sums[x + 1] = sums[x] + value;
            squares[x + 1] = squares[x] + value * value;
        }
        for (int phase = 0; phase < step; phase++) {
            const int above = ET_CASCADE_AT(step, phase, y), here = above + ET_TILE_STRIDE;
            for (int i = 0; i < columns; i++) {
                tile->sums[here + i] = tile->sums[above + i] + sums[i * step + phase];
                tile->squares[here + i] = tile->squares[above + i] + squares[i * step + phase];
            }
        }
    }
}

INLINE float area(const uint32_t *window, const uint16_t corners[4])
{
    return (float)(int32_t)(window[corners[0]] - window[corners[1]] - window[corners[2]] +
                            window[corners[3]]);
}

INLINE void vote(const et_stump *stump, int parts, int step, const uint32_t *sums,
                 const float *contrast, float *votes)
{
    const uint16_t(*rects)[4] = stump->rects[step - 1];
    const float below = stump->below, above = stump->above;
    EACH_LANE (i) {
        float inside = area(sums + i, rects[1]);
        if (parts == 2)
            inside += area(sums + i, rects[2]);
        const float feature = stump->weight * inside - area(sums + i, rects[0]);
        votes[i] += feature < stump->threshold * contrast[i] ? below : above;
    }
}

INLINE bool any(const int32_t *lanes)
{
    int32_t all = 0;
#pragma omp simd reduction(| : all)
    for (int i = 0; i < LANES; i++)
        all |= lanes[i];
    return all != 0;
}

INLINE void classify(et_cascade_tile *tile, int step, int row, int column, int stages)
{
    const int first = ET_CASCADE_AT(step, column * step, row * step);
    const int windows = et_cascade_windows(tile, tile->width) - column;
    const uint16_t inner[4] = ET_CASCADE_RECT(step, 1, 1, INNER, INNER);
    const uint32_t *sums = tile->sums + first, *squares = tile->squares + first;
    float contrast[LANES];
    int32_t alive[LANES], passed[LANES] = {0};
    EACH_LANE (i) {
        const float sum = area(sums + i, inner);
        contrast[i] = sqrtf(fabsf(INNER * INNER * area(squares + i, inner) - sum * sum));
        alive[i] = (i < windows) & (contrast[i] > INNER * INNER * GAIN * FLAT);
    }

    const et_stump *stump = et_cascade_stumps;
    for (int s = 0; s < stages && any(alive); s++) {
        float votes[LANES] = {0};
        for (const et_stump *end = stump + et_cascade_stages[s].stumps; stump < end; stump++)
            if (stump->parts == 1)
                vote(stump, 1, step, sums, contrast, votes);
            else
                vote(stump, 2, step, sums, contrast, votes);
        EACH_LANE (i) {
            alive[i] &= votes[i] >= et_cascade_stages[s].threshold - 1e-5f;
            passed[i] += alive[i];
        }
    }
    EACH_LANE (i)
        tile->passed[row][column + i] = (uint8_t)passed[i];
}

INLINE void scan_by(et_cascade_tile *tile, int step, int stages)
{
    integrate(tile, step);
    const int rows = et_cascade_windows(tile, tile->height);
    const int columns = et_cascade_windows(tile, tile->width);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column += LANES)
            classify(tile, step, row, column, stages);
}

INLINE void scan(et_cascade_tile *tile, int stages)
{
    if (tile->step == 1)
        scan_by(tile, 1, stages);
    else
        scan_by(tile, 2, stages);
}

#ifdef __x86_64__
/* The same source with wider vectors. Without fused multiplies it rounds alike. */
__attribute__((target("avx2"))) static void scan_avx2(et_cascade_tile *tile, int stages)
{
    scan(tile, stages);
}
#endif

void et_cascade_scan(et_cascade_tile *tile, int stages)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        scan_avx2(tile, stages);
        return;
    }
#endif
    scan(tile, stages);
}
