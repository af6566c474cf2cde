#include "base/kernels.h"

#include <immintrin.h>

enum { LANES = 8 };

static __m256 load_bytes(const uint8_t *from)
{
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)from)));
}

static void blend_bytes(float *out, const uint8_t *const rows[ET_TAPS],
                        const float weights[ET_TAPS], int count)
{
    if (count < LANES) {
        et_plain_kernels.blend_bytes(out, rows, weights, count);
        return;
    }
    const uint8_t *row[ET_TAPS];
    __m256 weight[ET_TAPS];
    for (int i = 0; i < ET_TAPS; i++) {
        row[i] = rows[i];
        weight[i] = _mm256_set1_ps(weights[i]);
    }
    for (int next = 0; next < count; next += LANES) {
        const int x = next + LANES <= count ? next : count - LANES; /* the last one overlaps */
        __m256 sum = _mm256_setzero_ps();
        for (int i = 0; i < ET_TAPS; i++)
            sum = _mm256_fmadd_ps(weight[i], load_bytes(row[i] + x), sum);
        _mm256_storeu_ps(out + x, sum);
    }
}

/* Four rows of shifts at a time keep eight sums in flight, which hides the latency of FMA. */
static void correlate(float out[ET_SHIFTS * ET_SHIFTS],
                      const float area[ET_SEARCH_SIDE * ET_SEARCH_SIDE],
                      const float patch[ET_PATCH_SIDE * ET_PATCH_SIDE])
{
    enum { ROWS = 4, PER_ROW = ET_SHIFTS / LANES, SUMS = ROWS * PER_ROW };
    for (ptrdiff_t dy = 0; dy < ET_SHIFTS; dy += ROWS) {
        __m256 sums[SUMS] = {0};
        for (ptrdiff_t y = 0; y < ET_PATCH_SIDE; y++)
            for (ptrdiff_t x = 0; x < ET_PATCH_SIDE; x++) {
                const __m256 value = _mm256_set1_ps(patch[y * ET_PATCH_SIDE + x]);
                const float *from = area + (y + dy) * ET_SEARCH_SIDE + x;
                for (ptrdiff_t i = 0; i < SUMS; i++)
                    sums[i] = _mm256_fmadd_ps(
                        value,
                        _mm256_loadu_ps(from + i / PER_ROW * ET_SEARCH_SIDE + i % PER_ROW * LANES),
                        sums[i]);
            }
        for (ptrdiff_t i = 0; i < SUMS; i++)
            _mm256_storeu_ps(out + dy * ET_SHIFTS + i * LANES, sums[i]);
    }
}

const et_kernels et_avx2_kernels = {.blend_bytes = blend_bytes, .correlate = correlate};
