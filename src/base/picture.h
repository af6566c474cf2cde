/* Upright pictures that borrow a decoder's planes, and the frames that carry them. */
#ifndef ET_BASE_PICTURE_H
#define ET_BASE_PICTURE_H

#include <eigentrack/common.h>

/* Sample (x, y) is at origin + x * step_x + y * step_y. The steps are in bytes and may be
 * negative or swapped, so rotations, mirrors, interleaved chroma and single fields cost no copy. */
typedef struct et_plane {
    const uint8_t *origin;
    ptrdiff_t step_x, step_y;
    int width, height;
    int depth; /* bits; above 8, a sample is the low bits of a native uint16_t */
} et_plane;

/* Each plane covers the whole picture, whatever its own size. */
typedef struct et_picture {
    et_plane planes[3]; /* Y, Cb, Cr */
    int plane_count;    /* 1 or 3; 0 for a picture without pixels */
    int width, height;  /* upright, before any aspect correction */
    float aspect;       /* the width of an upright pixel over its height */
    bool full_range;
    bool pq;     /* its values follow the PQ curve of HDR10 */
    void *owner; /* what keeps the planes alive */
    void (*release)(void *owner);
} et_picture;

/* Frames move by value: whoever holds one releases its picture. */
typedef struct et_frame {
    int64_t number;     /* in presentation order, counting skipped and dropped frames */
    double time;        /* seconds from the start; never decreases */
    et_picture picture; /* without pixels where decoding was skipped */
} et_frame;

/* Gives the pixels back and leaves a picture without any. Its size and aspect stay. */
void et_picture_release(et_picture *picture);

/* Makes a picture that owns a copy of the image. */
int et_picture_copy_image(et_picture *picture, const et_image *image);

/* The picture's bounds with square pixels: its height, and its width times its aspect.
 * All of face/ and track/ measure in these units. */
static inline et_box et_picture_bounds(const et_picture *picture)
{
    return (et_box){0, 0, (float)picture->width * picture->aspect, (float)picture->height};
}

#endif
