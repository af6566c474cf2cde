#include "picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHEET_GAP = 6, SHEET_TILE = 160 };

picture picture_new(int width, int height, int channels)
{
    picture p = {width, height, channels, NULL};
    p.values = allocate(picture_size(p), sizeof *p.values);
    return p;
}

static bool has_colour(const uint8_t *rgb, size_t pixels)
{
    for (size_t i = 0; i < pixels; i++, rgb += 3)
        if (rgb[0] != rgb[1] || rgb[1] != rgb[2])
            return true;
    return false;
}

int picture_read(const cli_state *cli, const char *path, int channels, picture *out)
{
    et_image image;
    const bool rgb = channels != 1;
    const int err =
        et_image_read(&image, path, rgb ? ET_PIXELS_RGB : ET_PIXELS_GREY, &cli->settings.log);
    if (err)
        return err;
    const bool colour =
        channels ? rgb : has_colour(image.data[0], (size_t)image.width * image.height);
    const size_t step = rgb && !colour ? 3 : 1;
    *out = picture_new(image.width, image.height, colour ? 3 : 1);
    for (size_t i = 0; i < picture_size(*out); i++)
        out->values[i] = image.data[0][i * step];
    et_image_free(&image);
    return ET_OK;
}

static uint8_t to_byte(float value)
{
    return (uint8_t)lrintf(CLAMP(value, 0, 255));
}

uint8_t *picture_encode(picture p, et_image_codec codec, size_t *size)
{
    uint8_t *pixels = allocate(picture_size(p), 1), *bytes;
    for (size_t i = 0; i < picture_size(p); i++)
        pixels[i] = to_byte(p.values[i]);
    const et_image image = {.format = p.channels == 3 ? ET_PIXELS_RGB : ET_PIXELS_GREY,
                            .width = p.width,
                            .height = p.height,
                            .data = {pixels},
                            .stride = {p.width * p.channels}};
    must(et_image_encode(&image, codec, &bytes, size));
    free(pixels);
    return bytes;
}

void picture_round(picture p)
{
    for (size_t i = 0; i < picture_size(p); i++)
        p.values[i] = to_byte(p.values[i]);
}

void picture_stretch(picture p)
{
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < picture_size(p); i++) {
        low = MIN(low, p.values[i]);
        high = MAX(high, p.values[i]);
    }
    for (size_t i = 0; i < picture_size(p); i++)
        p.values[i] = high > low ? (p.values[i] - low) / (high - low) * 255 : 128;
}

double picture_psnr(picture a, picture b)
{
    double squares = 0;
    for (size_t i = 0; i < picture_size(a); i++)
        squares += (double)(a.values[i] - b.values[i]) * (a.values[i] - b.values[i]);
    return squares > 0 ? 10 * log10(255.0 * 255 * (double)picture_size(a) / squares) : INFINITY;
}

picture picture_sheet(const picture *tiles, int count, int columns)
{
    columns = MIN(columns, count);
    const int zoom = MAX(1, (int)lround((double)SHEET_TILE / MAX(tiles->width, tiles->height)));
    const int width = tiles->width * zoom, height = tiles->height * zoom;
    const picture sheet =
        picture_new(columns * (width + SHEET_GAP) - SHEET_GAP,
                    howmany(count, columns) * (height + SHEET_GAP) - SHEET_GAP, tiles->channels);
    for (size_t i = 0; i < picture_size(sheet); i++)
        sheet.values[i] = 255;
    for (int i = 0; i < count; i++) {
        const int left = i % columns * (width + SHEET_GAP),
                  top = i / columns * (height + SHEET_GAP);
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                memcpy(picture_at(sheet, left + x, top + y),
                       picture_at(tiles[i], x / zoom, y / zoom), sizeof(float) * sheet.channels);
    }
    return sheet;
}
