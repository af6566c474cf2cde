/* Pictures as floats from 0 to 255. free(picture.values) ends one. */
#ifndef EIGENFACES_PICTURE_H
#define EIGENFACES_PICTURE_H

#include "util.h"

#include <eigentrack/image.h>

typedef struct picture {
    int width, height;
    int channels;  /* 1 or 3 */
    float *values; /* row by row, a pixel's channels together */
} picture;

static inline size_t picture_size(picture p)
{
    return (size_t)p.width * p.height * p.channels;
}

static inline float *picture_at(picture p, int x, int y)
{
    return p.values + ((size_t)y * p.width + x) * p.channels;
}

/* Beyond the picture, its edge repeats. */
static inline float *picture_near(picture p, int x, int y)
{
    return picture_at(p, CLAMP(x, 0, p.width - 1), CLAMP(y, 0, p.height - 1));
}

picture picture_new(int width, int height, int channels);

/* For 0 channels it gives as many as the picture needs. */
int picture_read(const cli_state *cli, const char *path, int channels, picture *out);

/* The bytes of a PNG or JPEG file. The caller frees them. */
uint8_t *picture_encode(picture p, et_image_codec codec, size_t *size);

/* To the whole numbers that a file holds. */
void picture_round(picture p);

/* Stretches the values to span 0 to 255. */
void picture_stretch(picture p);

/* The peak signal-to-noise ratio in dB; infinite for equal pictures. */
double picture_psnr(picture a, picture b);

/* Pictures of one size in rows of `columns`; small ones enlarged by repeating their pixels. */
picture picture_sheet(const picture *tiles, int count, int columns);

#endif
