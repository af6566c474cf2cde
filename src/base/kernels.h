/* The inner loops that run on every frame, in plain C and for the CPU at hand. */
#ifndef ET_BASE_KERNELS_H
#define ET_BASE_KERNELS_H

#include <stddef.h>
#include <stdint.h>

enum {
    ET_TAPS = 4,
    ET_PATCH_SIDE = 16,
    ET_SHIFTS = 16, /* positions of a patch along each side of a search area */
    ET_SEARCH_SIDE = ET_PATCH_SIDE + ET_SHIFTS - 1,
};

typedef struct et_kernels {
    /* out[x] = sum of weights[i] * rows[i][x], for x below `count`. */
    void (*blend_bytes)(float *out, const uint8_t *const rows[ET_TAPS],
                        const float weights[ET_TAPS], int count);
    /* The dot product of a square patch with each of its positions in a square search area. */
    void (*correlate)(float out[ET_SHIFTS * ET_SHIFTS],
                      const float area[ET_SEARCH_SIDE * ET_SEARCH_SIDE],
                      const float patch[ET_PATCH_SIDE * ET_PATCH_SIDE]);
} et_kernels;

/* The reference that the others are tested against. */
extern const et_kernels et_plain_kernels;
extern const et_kernels et_avx2_kernels;

const et_kernels *et_best_kernels(void);

#endif
