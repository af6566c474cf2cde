#include "views.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const pixels_names[] = {"raw", "centre", "normalise", "contrast", NULL};

picture views_mean(const faces *set, const int *indices, int count)
{
    const picture mean = picture_new(set->items->image.width, set->items->image.height, 1);
    const int size = (int)picture_size(mean);
    for (int i = 0; i < count; i++)
        cblas_saxpy(size, 1, set->items[indices[i]].image.values, 1, mean.values, 1);
    for (int i = 0; i < size; i++)
        mean.values[i] /= (float)count;
    return mean;
}

/* Blurs down the columns, which are reflected at their ends, and writes them as rows. */
static picture blur_and_transpose(picture in, int sigma)
{
    const picture out = picture_new(in.height, in.width, 1);
    float *row = allocate((size_t)in.width, sizeof *row);
    for (int y = 0; y < in.height; y++) {
        float total = 0;
        memset(row, 0, sizeof *row * in.width);
        for (int d = -4 * sigma; d <= 4 * sigma; d++) {
            const float weight = expf((float)(-d * d) / (float)(2 * sigma * sigma));
            const int at = (y + d < 0 ? -1 - y - d : y + d) % (2 * in.height);
            cblas_saxpy(in.width, weight, picture_at(in, 0, MIN(at, 2 * in.height - 1 - at)), 1,
                        row, 1);
            total += weight;
        }
        for (int x = 0; x < in.width; x++)
            *picture_at(out, y, x) = row[x] / total;
    }
    free(row);
    return out;
}

static float *blur(picture in, int sigma)
{
    const picture half = blur_and_transpose(in, sigma), whole = blur_and_transpose(half, sigma);
    free(half.values);
    return whole.values;
}

/* A difference of Gaussians, over its local magnitude, through tanh. */
static void local_contrast(picture in, picture out)
{
    float *fine = blur(in, 1), *coarse = blur(in, 3);
    for (size_t i = 0; i < picture_size(in); i++)
        out.values[i] = fabsf(fine[i] - coarse[i]);
    float *magnitude = blur(out, 5);
    for (size_t i = 0; i < picture_size(in); i++)
        out.values[i] = tanhf((fine[i] - coarse[i]) / (magnitude[i] + 2));
    free(fine);
    free(coarse);
    free(magnitude);
}

static void preprocess(picture in, pixels kind, picture mean, picture out)
{
    const size_t size = picture_size(in);
    switch (kind) {
    case RAW: memcpy(out.values, in.values, size * sizeof *in.values); break;
    case CENTRE:
        for (size_t i = 0; i < size; i++)
            out.values[i] = in.values[i] - mean.values[i];
        break;
    case NORMALISE:
        for (size_t i = 0; i < size; i++)
            out.values[i] = (in.values[i] - 128) / 128;
        break;
    case CONTRAST: local_contrast(in, out); break;
    }
}

views views_make(const faces *set, const int *indices, int count, recipe how, picture mean)
{
    const picture image = picture_new(set->items->image.width, set->items->image.height, 1);
    const int width = image.width - how.q + 1, height = image.height - how.p + 1;
    views made = {NULL, count * how.p * how.q * (1 + how.mirror), width * height};
    float *out = made.values = allocate((size_t)made.count * made.dimension, sizeof *out);
    for (int i = 0; i < count; i++) {
        preprocess(set->items[indices[i]].image, how.pixels, mean, image);
        for (int shift = 0; shift < how.p * how.q; shift++) {
            for (int y = 0; y < height; y++, out += width) {
                memcpy(out, picture_at(image, shift % how.q, shift / how.q + y),
                       width * sizeof *out);
                for (int x = 0; how.mirror && x < width; x++)
                    out[made.dimension + x] = out[width - 1 - x];
            }
            out += how.mirror ? made.dimension : 0;
        }
    }
    free(image.values);
    return made;
}

/* Bilinear, with pixels' centres at halves. */
static float sample(picture image, float x, float y)
{
    const int left = (int)floorf(x - 0.5F), top = (int)floorf(y - 0.5F);
    const float across = x - 0.5F - (float)left, down = y - 0.5F - (float)top;
    float sum = 0;
    for (int i = 0; i < 4; i++)
        sum += *picture_near(image, left + i % 2, top + i / 2) * (i % 2 ? across : 1 - across) *
               (i / 2 ? down : 1 - down);
    return sum;
}

et_crop views_crop(picture image, bool tight)
{
    /* The square of the crop that the image's middle square covers. In the tight one, LFWcrop's
     * eyes and mouth fall on those of the engines' template. */
    const et_box box = tight ? (et_box){12, 19.5F, 40, 40} : (et_box){0, 0, 64, 64};
    const float scale = (float)MIN(image.width, image.height) / box.w;
    const float left = (float)image.width / 2 - (box.x + box.w / 2) * scale;
    const float top = (float)image.height / 2 - (box.y + box.h / 2) * scale;
    const int taps = (int)ceilf(scale);
    const float step = scale / (float)taps;
    et_crop crop = {.face_width = (float)image.width, .quality = 1};
    for (int i = 0; i < ET_CROP_PIXELS; i++) {
        const int x = i % ET_CROP_SIDE * taps, y = i / ET_CROP_SIDE * taps;
        float sum = 0;
        for (int v = y; v < y + taps; v++)
            for (int u = x; u < x + taps; u++)
                sum +=
                    sample(image, left + ((float)u + 0.5F) * step, top + ((float)v + 0.5F) * step);
        crop.pixels[i] = (uint8_t)lrintf(sum / (float)(taps * taps));
    }
    return crop;
}
