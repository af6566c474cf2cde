/* Eigenface++: a picture is shrunk to a quarter of its pixels, and a small linear filter, fitted
 * to that one picture, brings it back.
 *
 * At each site the filter sees a kernel by kernel patch, in every channel: one column of the STEM
 * matrix Y. With T the original's values at the sites, and all scaled to [-1, 1], deep-LSE is the
 * ridge regression W = T Y' (Y Y' + lambda I)^-1. Deep-PCA is the best W = F U of rank m. */
#ifndef EIGENFACES_FILTER_H
#define EIGENFACES_FILTER_H

#include "picture.h"

enum { MAX_KERNEL = 11 };

/* The paper's two have a site at each pixel of the small picture enlarged by repetition; a patch
 * starts there and is padded with zeros. PHASES has one at each pixel of the small picture itself;
 * a patch is centred there and gives all the four pixels that it stands for. */
typedef enum method { PHASES, DEEP_LSE, DEEP_PCA } method;

/* NULL ends them. */
extern const char *const method_names[];

typedef struct filter_settings {
    method method;
    int kernel;     /* 0 is the method's default */
    int components; /* the most that the rank of W may be; 0 sets no limit */
} filter_settings;

#define PAPER_FILTER ((filter_settings){DEEP_PCA, 3, 0})

/* free(filter.weights) ends one. */
typedef struct filter {
    method method;
    int kernel;
    int width, height, channels; /* of the original */
    float *weights;              /* W, a row for each output */
} filter;

int filter_weight_count(filter f);

/* The mean of each 2 by 2 pixels. */
picture filter_shrink(picture original);

filter filter_fit(picture original, picture small, filter_settings settings);

picture filter_apply(filter f, picture small);

/* The forms that a picture is compared in. AS_STORED is RESTORED from a small picture that is
 * rounded as in a file; the others keep fractions, as the paper does. */
typedef enum version { ORIGINAL, COMPRESSED, RESTORED, BICUBIC, AS_STORED } version;

picture filter_version(picture original, version wanted, filter_settings settings);

/* The original; compressed; bicubic; restored by the paper's filter; and by this one, as stored. */
enum { COMPARED = 5 };
void filter_compare(picture original, filter_settings settings, picture row[COMPARED]);

#endif
