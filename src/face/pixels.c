/* Local contrast at half size, in four shifts and their mirror images. */
#include "face/pixels.h"

#include <math.h>

enum { SIDE = 28, MARGIN = 3 };

/* How a 2 by 2 block stands out from the 8 by 8 around it. */
static float contrast(const uint8_t *block)
{
    int inner = block[0] + block[1] + block[ET_CROP_SIDE] + block[ET_CROP_SIDE + 1], outer = 0;
    for (int y = -MARGIN; y < 2 + MARGIN; y++)
        for (int x = -MARGIN; x < 2 + MARGIN; x++)
            outer += block[y * ET_CROP_SIDE + x];
    const float difference = (float)(16 * inner - outer) / 64;
    return difference / (fabsf(difference) + 6);
}

void et_pixel_views(const uint8_t *crop_pixels, float *views)
{
    for (int shift = 0; shift < 4; shift++, views += 2 * ET_PIXEL_DIMENSION) {
        const int left = MARGIN + shift % 2 * 2, top = MARGIN + shift / 2 * 2;
        float energy = 0, *mirror = views + ET_PIXEL_DIMENSION;
        for (int i = 0; i < ET_PIXEL_DIMENSION; i++) {
            views[i] =
                contrast(&crop_pixels[(top + i / SIDE * 2) * ET_CROP_SIDE + left + i % SIDE * 2]);
            energy += views[i] * views[i];
        }
        const float scale = energy > 0 ? 1 / sqrtf(energy) : 0;
        for (int i = 0; i < ET_PIXEL_DIMENSION; i++)
            mirror[i / SIDE * SIDE + SIDE - 1 - i % SIDE] = views[i] *= scale;
    }
}
