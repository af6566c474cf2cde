#include "base/tone.h"

#include "base/util.h"

#include <math.h>
#include <pthread.h>

#define HALF_NITS 100.0  /* the light that becomes half of white's */
#define CHROMA_GAIN 2.5f /* about the slope of the curve, for skin */
enum { STEPS = 256 };

static float curve[STEPS + 2];

/* SMPTE ST 2084. */
static double pq_to_nits(double signal)
{
    const double m1 = 2610.0 / 16384, m2 = 2523.0 / 32;
    const double c1 = 3424.0 / 4096, c2 = 2413.0 / 128, c3 = 2392.0 / 128;
    const double root = pow(signal, 1 / m2);
    return 10000 * pow(fmax(root - c1, 0) / (c2 - c3 * root), 1 / m1);
}

/* Highlights are compressed and never clipped, since a face may lie in them. */
static void make_curve(void)
{
    for (int i = 0; i < ET_COUNT(curve); i++) {
        const double nits = pq_to_nits((double)i / STEPS);
        curve[i] = (float)pow(nits / (nits + HALF_NITS), 1 / 2.2);
    }
}

static float map_luma(float value, bool full_range)
{
    const float black = full_range ? 0 : 16, span = full_range ? 255 : 219;
    const float at = ET_CLAMP((value - black) / span, 0, 1) * STEPS;
    const int below = (int)at;
    return black + span * (curve[below] + (at - (float)below) * (curve[below + 1] - curve[below]));
}

static float map_chroma(float value)
{
    return ET_CLAMP(128 + (value - 128) * CHROMA_GAIN, 16, 240);
}

void et_tone_map(et_raster values, int plane, bool full_range)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_curve);
    for (ptrdiff_t y = 0; y < values.height; y++) {
        float *row = values.values + y * values.stride;
        for (int x = 0; x < values.width; x++)
            row[x] = plane ? map_chroma(row[x]) : map_luma(row[x], full_range);
    }
}
