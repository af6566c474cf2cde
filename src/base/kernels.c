#include "base/kernels.h"

static void blend_bytes(float *restrict out, const uint8_t *const rows[ET_TAPS],
                        const float weights[ET_TAPS], int count)
{
    for (int x = 0; x < count; x++) {
        float sum = 0;
        for (int i = 0; i < ET_TAPS; i++)
            sum += weights[i] * (float)rows[i][x];
        out[x] = sum;
    }
}

static void correlate(float out[restrict ET_SHIFTS * ET_SHIFTS],
                      const float area[ET_SEARCH_SIDE * ET_SEARCH_SIDE],
                      const float patch[ET_PATCH_SIDE * ET_PATCH_SIDE])
{
    for (int i = 0; i < ET_SHIFTS * ET_SHIFTS; i++)
        out[i] = 0;
    for (int dy = 0; dy < ET_SHIFTS; dy++)
        for (int y = 0; y < ET_PATCH_SIDE; y++)
            for (int x = 0; x < ET_PATCH_SIDE; x++)
                for (int dx = 0; dx < ET_SHIFTS; dx++)
                    out[dy * ET_SHIFTS + dx] +=
                        patch[y * ET_PATCH_SIDE + x] * area[(y + dy) * ET_SEARCH_SIDE + x + dx];
}

const et_kernels et_plain_kernels = {.blend_bytes = blend_bytes, .correlate = correlate};

const et_kernels *et_best_kernels(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &et_avx2_kernels;
#endif
    return &et_plain_kernels;
}
