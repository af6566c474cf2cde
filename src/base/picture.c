#include "base/picture.h"

#include <stdlib.h>
#include <string.h>

void et_picture_release(et_picture *picture)
{
    if (picture->release)
        picture->release(picture->owner);
    *picture =
        (et_picture){.width = picture->width, .height = picture->height, .aspect = picture->aspect};
}

/* Copies one component, whose samples lie `step` bytes apart, and returns the end of the copy. */
static uint8_t *copy_plane(et_plane *plane, uint8_t *to, const uint8_t *from, int stride, int step)
{
    plane->origin = to;
    for (int y = 0; y < plane->height; y++, to += plane->width, from += stride) {
        if (step == 1)
            memcpy(to, from, (size_t)plane->width);
        else
            for (ptrdiff_t x = 0; x < plane->width; x++)
                to[x] = from[x * step];
    }
    return to;
}

/* BT.601 at full range, with chroma from every second pixel of every second row. */
static void convert_rgb(et_picture *picture, uint8_t *luma, const et_image *image)
{
    const int red = image->format == ET_PIXELS_RGB ? 0 : 2, blue = 2 - red;
    uint8_t *cb = luma + (size_t)image->width * (size_t)image->height;
    uint8_t *cr = cb + (size_t)picture->planes[1].width * (size_t)picture->planes[1].height;
    picture->planes[0].origin = luma;
    picture->planes[1].origin = cb;
    picture->planes[2].origin = cr;
    for (ptrdiff_t y = 0; y < image->height; y++, luma += image->width) {
        const uint8_t *row = image->data[0] + y * image->stride[0];
        for (ptrdiff_t x = 0; x < image->width; x++)
            luma[x] = (uint8_t)((77 * row[3 * x + red] + 150 * row[3 * x + 1] +
                                 29 * row[3 * x + blue] + 128) >>
                                8);
        for (ptrdiff_t x = 0; y % 2 == 0 && x < image->width; x += 2) {
            *cb++ = (uint8_t)(128 + (row[3 * x + blue] - luma[x]) * 144 / 256);
            *cr++ = (uint8_t)(128 + (row[3 * x + red] - luma[x]) * 182 / 256);
        }
    }
}

static void copy_yuv(et_picture *picture, uint8_t *to, const et_image *image)
{
    to = copy_plane(&picture->planes[0], to, image->data[0], image->stride[0], 1);
    for (int i = 1; i < picture->plane_count; i++)
        to = image->format == ET_PIXELS_NV12
                 ? copy_plane(&picture->planes[i], to, image->data[1] + i - 1, image->stride[1], 2)
                 : copy_plane(&picture->planes[i], to, image->data[i], image->stride[i], 1);
}

static bool is_whole(const et_image *image)
{
    switch (image->format) {
    case ET_PIXELS_GREY:
    case ET_PIXELS_RGB:
    case ET_PIXELS_BGR: return image->data[0];
    case ET_PIXELS_NV12: return image->data[0] && image->data[1];
    case ET_PIXELS_YUV420: return image->data[0] && image->data[1] && image->data[2];
    }
    return false;
}

int et_picture_copy_image(et_picture *picture, const et_image *image)
{
    const int w = image->width, h = image->height;
    if (w < 1 || h < 1 || !is_whole(image))
        return ET_ERR_ARGUMENT;
    if ((int64_t)w * h > ET_MAX_PIXELS)
        return ET_ERR_LIMIT;
    const et_plane luma = {.step_x = 1, .step_y = w, .width = w, .height = h, .depth = 8};
    et_plane chroma = luma;
    chroma.step_y = chroma.width = (w + 1) / 2;
    chroma.height = (h + 1) / 2;
    uint8_t *pixels = malloc((size_t)w * (size_t)h + 2 * (size_t)chroma.width * chroma.height);
    if (!pixels)
        return ET_ERR_MEMORY;
    const bool rgb = image->format == ET_PIXELS_RGB || image->format == ET_PIXELS_BGR;
    const bool grey = image->format == ET_PIXELS_GREY;
    *picture = (et_picture){.planes = {luma, chroma, chroma},
                            .plane_count = grey ? 1 : 3,
                            .width = w,
                            .height = h,
                            .aspect = 1,
                            .full_range = rgb || grey,
                            .owner = pixels,
                            .release = free};
    (rgb ? convert_rgb : copy_yuv)(picture, pixels, image);
    return ET_OK;
}
