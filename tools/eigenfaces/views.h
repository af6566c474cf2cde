/* From images to the views that PCA is run on. */
#ifndef EIGENFACES_VIEWS_H
#define EIGENFACES_VIEWS_H

#include "faces.h"

/* The first three are the paper's. */
typedef enum pixels { RAW, CENTRE, NORMALISE, CONTRAST } pixels;
enum { PAPER_PIXELS = CONTRAST };

/* In one PCA, which takes time as their cube. */
enum { MAX_VIEWS = 5000 };

/* NULL ends them. */
extern const char *const pixels_names[];

typedef struct recipe {
    pixels pixels;
    int p, q;    /* shifts down and across, at least 1 */
    bool mirror; /* adds the mirror image of each view */
} recipe;

/* Views one after another. free(views.values) ends them. */
typedef struct views {
    float *values;
    int count, dimension;
} views;

/* The mean of the faces at these indices. */
picture views_mean(const faces *set, const int *indices, int count);

/* The views of the faces at these indices, face by face. Only CENTRE needs the mean. */
views views_make(const faces *set, const int *indices, int count, recipe how, picture mean);

/* The image, scaled to be the crop that an engine describes. A tight one holds only the inner
 * face, as in LFWcrop, and is put where the engines expect that. */
et_crop views_crop(picture image, bool tight);

#endif
