#include "video/orientation.h"

#include <math.h>
#include <string.h>

et_orientation et_matrix_orientation(const int32_t *matrix)
{
    if (!matrix)
        return 0;
    const double a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    if (fabs(b) + fabs(c) > fabs(a) + fabs(d))
        return ET_TRANSPOSE | (c < 0 ? ET_MIRROR : 0) | (b < 0 ? ET_FLIP : 0);
    return (a < 0 ? ET_MIRROR : 0) | (d < 0 ? ET_FLIP : 0);
}

typedef struct bytes {
    const uint8_t *data;
    size_t size;
    bool little_endian;
} bytes;

/* Reads zeros past the end. */
static size_t number_at(bytes from, size_t at, size_t width)
{
    size_t value = 0;
    for (size_t i = 0; i < width && at + width <= from.size; i++)
        value = value << 8 | from.data[at + (from.little_endian ? width - 1 - i : i)];
    return value;
}

static bool text_at(bytes from, size_t at, const char *text)
{
    return at + strlen(text) <= from.size && !memcmp(from.data + at, text, strlen(text));
}

static et_orientation read_tiff(bytes file, size_t start)
{
    enum { ORIENTATION_TAG = 0x112, ENTRY_SIZE = 12 };
    static const et_orientation by_value[] = {
        [2] = ET_MIRROR,
        [3] = ET_MIRROR | ET_FLIP,
        [4] = ET_FLIP,
        [5] = ET_TRANSPOSE,
        [6] = ET_TRANSPOSE | ET_MIRROR,
        [7] = ET_TRANSPOSE | ET_MIRROR | ET_FLIP,
        [8] = ET_TRANSPOSE | ET_FLIP,
    };
    start += text_at(file, start, "Exif") ? 6 : 0;
    file.little_endian = text_at(file, start, "II");
    if (number_at(file, start + 2, 2) != 42)
        return 0;
    const size_t directory = start + number_at(file, start + 4, 4);
    for (size_t i = 0; i < number_at(file, directory, 2); i++) {
        const size_t entry = directory + 2 + i * ENTRY_SIZE;
        const size_t value = number_at(file, entry + 8, 2);
        if (number_at(file, entry, 2) == ORIENTATION_TAG && value <= 8)
            return by_value[value];
    }
    return 0;
}

/* Where the EXIF data starts; 0, as in a TIFF file, when no container holds any. */
static size_t find_exif(bytes file)
{
    enum { JPEG_START = 0xffd8, JPEG_APP1 = 0xffe1, JPEG_SCAN = 0xffda };
    if (number_at(file, 0, 2) == JPEG_START) {
        for (size_t at = 2; text_at(file, at, "\xff") && number_at(file, at, 2) != JPEG_SCAN;
             at += 2 + number_at(file, at + 2, 2))
            if (number_at(file, at, 2) == JPEG_APP1 && text_at(file, at + 4, "Exif"))
                return at + 4;
    } else if (text_at(file, 1, "PNG")) {
        for (size_t at = 8; at < file.size; at += 12 + number_at(file, at, 4))
            if (text_at(file, at + 4, "eXIf"))
                return at + 8;
    } else if (text_at(file, 8, "WEBP")) {
        file.little_endian = true;
        for (size_t at = 12; at < file.size; at += 8 + (number_at(file, at + 4, 4) + 1) / 2 * 2)
            if (text_at(file, at, "EXIF"))
                return at + 8;
    }
    return 0;
}

et_orientation et_exif_orientation(const uint8_t *file, size_t size)
{
    const bytes all = {file, size, false};
    return read_tiff(all, find_exif(all));
}

et_plane et_plane_orient(et_plane plane, et_orientation orientation)
{
    if (orientation & ET_TRANSPOSE)
        plane = (et_plane){plane.origin, plane.step_y, plane.step_x,
                           plane.height, plane.width,  plane.depth};
    if (orientation & ET_MIRROR) {
        plane.origin += (plane.width - 1) * plane.step_x;
        plane.step_x = -plane.step_x;
    }
    if (orientation & ET_FLIP) {
        plane.origin += (plane.height - 1) * plane.step_y;
        plane.step_y = -plane.step_y;
    }
    return plane;
}
