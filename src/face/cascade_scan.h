/* Runs the boosted cascade of Haar features (Viola and Jones) over one tile of grey pixels.
 *
 * Eight neighbouring windows go through the stages together. The tile's integral image has a fixed
 * stride, so the features are tables of offsets; where windows are two pixels apart, its even and
 * odd columns are stored apart. Either way, one corner of eight windows is one vector load. */
#ifndef ET_FACE_CASCADE_SCAN_H
#define ET_FACE_CASCADE_SCAN_H

#include <stdbool.h>
#include <stdint.h>

enum {
    ET_CASCADE_SIDE = 20, /* of a window, in pixels */
    ET_CASCADE_STAGES = 22,
    ET_CASCADE_LANES = 8,
    ET_TILE_WIDTH = 210, /* at most; a whole number of lanes of windows two pixels apart */
    ET_TILE_HEIGHT = 146,
    ET_TILE_STRIDE = 224,
};

#define ET_CASCADE_AT(step, x, y)                                                                  \
    ((y)*ET_TILE_STRIDE + (x) % (step) * (ET_TILE_STRIDE / (step)) + (x) / (step))

#define ET_CASCADE_RECT(step, x, y, w, h)                                                          \
    {                                                                                              \
        ET_CASCADE_AT(step, x, y), ET_CASCADE_AT(step, (x) + (w), y),                              \
            ET_CASCADE_AT(step, x, (y) + (h)), ET_CASCADE_AT(step, (x) + (w), (y) + (h))           \
    }

/* Its feature is the weighted sum of one or two parts, less the whole, over the contrast. */
typedef struct et_stump {
    uint16_t rects[2][3][4]; /* for steps 1 and 2: the corners of the whole, then of the parts */
    int parts;
    float weight, threshold;
    float below, above; /* its vote on either side of the threshold */
} et_stump;

typedef struct et_cascade_stage {
    int stumps;
    float threshold; /* that their votes must reach */
} et_cascade_stage;

/* Made at build time by models/cascade.py. */
extern const et_stump et_cascade_stumps[];
extern const et_cascade_stage et_cascade_stages[ET_CASCADE_STAGES];

typedef struct et_cascade_tile {
    int width, height;
    int step; /* pixels between windows: 1 or 2 */
    float pixels[ET_TILE_HEIGHT][ET_TILE_STRIDE];
    uint8_t passed[ET_TILE_HEIGHT][ET_TILE_STRIDE]; /* stages, by row and column of windows */
    uint32_t sums[(ET_TILE_HEIGHT + 1) * ET_TILE_STRIDE];
    uint32_t squares[(ET_TILE_HEIGHT + 1) * ET_TILE_STRIDE];
} et_cascade_tile;

/* The windows along a side of this many pixels. */
static inline int et_cascade_windows(const et_cascade_tile *tile, int pixels)
{
    return (pixels - ET_CASCADE_SIDE) / tile->step + 1;
}

/* Fills `passed` from `pixels`, trying the first `stages`. The answer is the same on any CPU. */
void et_cascade_scan(et_cascade_tile *tile, int stages);

#endif
