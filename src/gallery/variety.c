/* Farthest-point sampling, weighted by quality: start from the best crop, and keep adding the one
 * whose quality times its distance from those already kept is greatest. */
#include "gallery/variety.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Beyond this distance a crop is no more welcome for being odd: it may be a bad one. */
static const double NOVEL_ENOUGH = 0.7;

int et_crops_append(et_crops *crops, const et_crop *more, int count)
{
    if (!ET_RESERVE(crops, crops->count + count))
        return ET_ERR_MEMORY;
    for (int i = 0; i < count; i++)
        crops->items[crops->count++] = more[i];
    return ET_OK;
}

/* sqrt(1 - correlation), which ignores brightness and contrast. Only a repeat is at 0. */
static double distance(const uint8_t *a, const uint8_t *b)
{
    if (!memcmp(a, b, ET_CROP_PIXELS))
        return 0;
    int32_t sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0;
    for (int i = 0; i < ET_CROP_PIXELS; i++) {
        sum_a += a[i];
        sum_b += b[i];
        aa += a[i] * a[i];
        bb += b[i] * b[i];
        ab += a[i] * b[i];
    }
    const double mean_a = (double)sum_a / ET_CROP_PIXELS, mean_b = (double)sum_b / ET_CROP_PIXELS;
    const double spread = sqrt((aa - mean_a * sum_a) * (bb - mean_b * sum_b));
    const double correlation = spread > 0 ? (ab - mean_a * sum_b) / spread : 1;
    return sqrt(fmax(1 - correlation, 1e-6));
}

typedef struct standing {
    double novelty; /* the distance to the nearest crop that is kept */
    bool kept;
} standing;

/* Returns -1 when only repeats are left. */
static int most_wanted(const et_crops *crops, const standing *standings)
{
    int best = -1;
    double best_worth = 0;
    for (int i = 0; i < crops->count; i++) {
        const double worth = fmax(crops->items[i].quality, 1e-3) * standings[i].novelty;
        if (worth > best_worth) {
            best = i;
            best_worth = worth;
        }
    }
    return best;
}

int et_crops_thin(et_crops *crops, int most)
{
    standing *standings = calloc((size_t)crops->count + 1, sizeof *standings);
    if (!standings)
        return ET_ERR_MEMORY;
    for (int i = 0; i < crops->count; i++)
        standings[i].novelty = NOVEL_ENOUGH;
    for (int n = 0, next; n < most && (next = most_wanted(crops, standings)) >= 0; n++) {
        standings[next].kept = true;
        for (int i = 0; i < crops->count; i++)
            standings[i].novelty = fmin(
                standings[i].novelty, distance(crops->items[i].pixels, crops->items[next].pixels));
    }
    int kept = 0;
    for (int i = 0; i < crops->count; i++)
        if (standings[i].kept)
            crops->items[kept++] = crops->items[i];
    crops->count = kept;
    free(standings);
    return ET_OK;
}
