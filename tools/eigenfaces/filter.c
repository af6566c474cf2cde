#include "filter.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

const char *const method_names[] = {"phases", "deep-lse", "deep-pca", NULL};

static const double LAMBDA = 1e-3;
static const float MID_GREY = 127.5F;

enum {
    RUN = 256,              /* sites that are taken at once */
    FITTED_SITES = 1 << 19, /* about the most that a fit looks at */
};

/* Up to RUN sites in a row. */
typedef struct run {
    int x, y, count;
} run;

/* The side of the square of pixels that a site gives. */
static int reach(filter f)
{
    return f.method == PHASES ? 2 : 1;
}

static int inputs(filter f)
{
    return f.kernel * f.kernel * f.channels;
}

static int outputs(filter f)
{
    return reach(f) * reach(f) * f.channels;
}

int filter_weight_count(filter f)
{
    return outputs(f) * inputs(f);
}

static filter filter_new(picture original, method how, int kernel)
{
    filter f = {how, kernel, original.width, original.height, original.channels, NULL};
    f.weights = allocate((size_t)filter_weight_count(f), sizeof *f.weights);
    return f;
}

/* Starts from a zeroed run, and visits every `step`th row. False at the end. */
static bool next_run(filter f, run *r, int step)
{
    const int across = howmany(f.width, reach(f));
    r->x += r->count;
    if (r->x == across)
        *r = (run){0, r->y + step, 0};
    r->count = MIN(RUN, across - r->x);
    return r->y < howmany(f.height, reach(f));
}

/* NULL for padding. */
static const float *tap(filter f, picture small, int x, int y)
{
    if (f.method == PHASES)
        return picture_near(small, x - f.kernel / 2, y - f.kernel / 2);
    return x < f.width && y < f.height ? picture_at(small, x / 2, y / 2) : NULL;
}

/* The sites' columns of Y, `stride` apart. */
static void stem(filter f, picture small, run r, double *columns, int stride)
{
    for (int site = 0; site < r.count; site++) {
        double *out = columns + site * stride;
        for (int y = r.y; y < r.y + f.kernel; y++)
            for (int x = r.x + site; x < r.x + site + f.kernel; x++) {
                const float *pixel = tap(f, small, x, y);
                for (int c = 0; c < f.channels; c++)
                    *out++ = pixel ? (pixel[c] - MID_GREY) * (1.0 / MID_GREY) : 0;
            }
    }
}

/* Where in the full picture a site's output belongs. Past an odd side, that is the last pixel. */
static float *output_at(filter f, picture full, int x, int y, int output)
{
    const int phase = output / f.channels;
    return picture_near(full, x * reach(f) + phase % 2, y * reach(f) + phase / 2) +
           output % f.channels;
}

picture filter_shrink(picture original)
{
    const picture small =
        picture_new(howmany(original.width, 2), howmany(original.height, 2), original.channels);
    for (int y = 0; y < 2 * small.height; y++)
        for (int x = 0; x < 2 * small.width; x++)
            for (int c = 0; c < small.channels; c++)
                picture_at(small, x / 2, y / 2)[c] += picture_near(original, x, y)[c] / 4;
    return small;
}

/* The lower half of Z Z', where Z is Y with T below it: Y Y', and T Y' below that. */
static double *moments(filter f, picture original, picture small)
{
    const int size = inputs(f) + outputs(f);
    /* Odd, so that it meets even rows and odd ones alike. */
    const int step = (f.width / reach(f) * (f.height / reach(f)) / FITTED_SITES) | 1;
    double *sums = allocate((size_t)size * size, sizeof *sums);
    double *columns = allocate((size_t)RUN * size, sizeof *columns);
    for (run r = {0}; next_run(f, &r, step);) {
        stem(f, small, r, columns, size);
        for (int site = 0; site < r.count; site++)
            for (int i = 0; i < outputs(f); i++)
                columns[site * size + inputs(f) + i] =
                    *output_at(f, original, r.x + site, r.y, i) / (double)MID_GREY - 1;
        cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, size, r.count, 1, columns, size, 1,
                    sums, size);
    }
    free(columns);
    return sums;
}

/* Projects the columns of a matrix on their own first principal components, F. */
static void keep_components(double *columns, int rows, int count, int stride, int components)
{
    float *views = allocate((size_t)rows * count, sizeof *views);
    float *coordinates = allocate((size_t)rows * count, sizeof *coordinates);
    for (int i = 0; i < rows * count; i++)
        views[i] = (float)columns[i / rows * stride + i % rows];
    et_subspace *f;
    must(et_subspace_fit(&f, views, count, rows, &(et_pca_settings){1, components, 0}));
    et_subspace_project(f, views, count, coordinates);
    const int order = et_subspace_order(f);
    for (int i = 0; i < rows * count; i++)
        columns[i / rows * stride + i % rows] = cblas_dsdot(
            order, coordinates + i / rows * order, 1, et_subspace_basis(f) + i % rows, rows);
    et_subspace_free(&f);
    free(coordinates);
    free(views);
}

/* With Y Y' + lambda I = L L', W = (T Y' L'^-1) L^-1. The error of any other W grows as its
 * distance from the matrix in brackets, so PCA of that matrix gives the best W of a lower rank. */
filter filter_fit(picture original, picture small, filter_settings settings)
{
    const int usual = settings.method == PHASES ? 5 : 3;
    const filter f =
        filter_new(original, settings.method, settings.kernel ? settings.kernel : usual);
    const int n = inputs(f), m = outputs(f), size = n + m;
    double *l = moments(f, original, small), *w = l + n;
    for (int i = 0; i < n; i++)
        l[i * size + i] += LAMBDA;
    must(LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', n, l, size) ? ET_ERR_ARGUMENT : ET_OK);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, m, n, 1, l, size,
                w, size);
    if (settings.components && settings.components < m)
        keep_components(w, m, n, size, settings.components);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasNoTrans, CblasNonUnit, m, n, 1, l, size,
                w, size);
    for (int i = 0; i < m * n; i++)
        f.weights[i] = (float)w[i % n * size + i / n];
    free(l);
    return f;
}

/* The filter that weighs each channel's pixels by taps[phase][offset] in either direction. */
static filter separable(picture original, const float taps[2][5])
{
    const filter f = filter_new(original, PHASES, 5);
    for (int output = 0; output < outputs(f); output++) {
        const int phase = output / f.channels;
        float *row = f.weights + output * inputs(f) + output % f.channels;
        for (int i = 0; i < 5 * 5; i++)
            row[i * f.channels] = taps[phase / 2][i / 5] * taps[phase % 2][i % 5];
    }
    return f;
}

picture filter_apply(filter f, picture small)
{
    const int n = inputs(f), m = outputs(f);
    const picture full = picture_new(f.width, f.height, f.channels);
    double *weights = allocate((size_t)m * n + (size_t)RUN * (n + m), sizeof *weights);
    double *columns = weights + m * n, *results = columns + RUN * n;
    for (int i = 0; i < m * n; i++)
        weights[i] = f.weights[i];
    for (run r = {0}; next_run(f, &r, 1);) {
        stem(f, small, r, columns, n);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, r.count, m, n, 1, columns, n, weights,
                    n, 0, results, m);
        for (int site = 0; site < r.count; site++)
            for (int i = 0; i < m; i++)
                *output_at(f, full, r.x + site, r.y, i) =
                    (float)(MID_GREY * (1 + CLAMP(results[site * m + i], -1, 1)));
    }
    free(weights);
    return full;
}

static filter filter_for(picture original, picture small, version wanted, filter_settings settings)
{
    static const float repeat[2][5] = {{0, 0, 1}, {0, 0, 1}};
    /* Keys' cubic with a = -0.75, as in OpenCV, a quarter of a pixel to either side. */
    static const float cubic[2][5] = {{-9 / 256.F, 67 / 256.F, 225 / 256.F, -27 / 256.F, 0},
                                      {0, -27 / 256.F, 225 / 256.F, 67 / 256.F, -9 / 256.F}};
    if (wanted == COMPRESSED || wanted == BICUBIC)
        return separable(original, wanted == BICUBIC ? cubic : repeat);
    return filter_fit(original, small, settings);
}

picture filter_version(picture original, version wanted, filter_settings settings)
{
    if (wanted == ORIGINAL) {
        const picture copy = picture_new(original.width, original.height, original.channels);
        cblas_scopy((int)picture_size(copy), original.values, 1, copy.values, 1);
        return copy;
    }
    const picture small = filter_shrink(original);
    if (wanted == AS_STORED)
        picture_round(small);
    const filter f = filter_for(original, small, wanted, settings);
    const picture full = filter_apply(f, small);
    if (wanted == AS_STORED)
        picture_round(full);
    free(f.weights);
    free(small.values);
    return full;
}

void filter_compare(picture original, filter_settings settings, picture row[COMPARED])
{
    static const version versions[COMPARED] = {ORIGINAL, COMPRESSED, BICUBIC, RESTORED, AS_STORED};
    for (int i = 0; i < COMPARED; i++)
        row[i] = filter_version(original, versions[i],
                                versions[i] == RESTORED ? PAPER_FILTER : settings);
}
