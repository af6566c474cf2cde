#include "subspace/pca.h"

#include "base/util.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

/* An eigenvalue below this share of the first is rounding. */
static const double NEGLIGIBLE = 1e-10;

/* A component this weak is a small difference of large views, which floats cannot hold to 1e-4. */
static const double FAINT = 1e-6;

/* X is taken this many of its rows or columns at a time, so that the doubles stay in the cache. */
enum { BLOCK = 256 };

/* The eigenvalues of a symmetric matrix, and its eigenvectors one after another; largest first. */
typedef struct spectrum {
    int size;
    double *values; /* owns the vectors too */
    double *vectors;
} spectrum;

void et_pca_settings_default(et_pca_settings *settings)
{
    *settings = (et_pca_settings){.share = 1, .gamma = 1};
}

static bool settings_valid(const et_pca_settings *settings)
{
    return settings->share > 0 && settings->share <= 1 && settings->max_order >= 0 &&
           settings->gamma >= 0 && isfinite(settings->gamma);
}

/* LAPACK sorts upwards, so it is given the negated matrix. The caller frees out->values. */
static int decompose(spectrum *out, const double *matrix, int size, int stride)
{
    const size_t n = (size_t)size, reals = 1 + 6 * n + 2 * n * n, integers = 3 + 5 * n;
    if (reals > INT32_MAX)
        return ET_ERR_LIMIT;
    double *values = malloc((n + n * n + reals) * sizeof(double) + integers * sizeof(lapack_int));
    if (!values)
        return ET_ERR_MEMORY;
    double *vectors = values + n, *work = vectors + n * n;
    *out = (spectrum){size, values, vectors};
    for (size_t i = 0; i < n; i++) {
        if (!isfinite(matrix[i * stride + i]))
            return ET_ERR_ARGUMENT;
        for (size_t j = 0; j <= i; j++)
            vectors[i * n + j] = -matrix[i * stride + j];
    }
    if (size && LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, 'V', 'U', size, vectors, size, values, work,
                                    (int)reals, (lapack_int *)(work + reals), (int)integers))
        return ET_ERR_ARGUMENT;
    for (size_t i = 0; i < n; i++)
        values[i] = -values[i];
    return ET_OK;
}

/* The fewest of the values that add up to `wanted`, or all of them. */
static int order_reaching(const double *values, int count, double wanted)
{
    int order = 0;
    while (order < count && wanted > 0)
        wanted -= values[order++];
    return order;
}

int et_subspace_order_for(const et_subspace *subspace, double share)
{
    return order_reaching(subspace->eigenvalues, subspace->order, share * subspace->total);
}

/* A subspace that lacks only its basis. */
static et_subspace *weigh(const spectrum *s, int dimension, const et_pca_settings *settings)
{
    int rank = 0;
    double total = 0;
    while (rank < s->size && s->values[rank] > NEGLIGIBLE * s->values[0])
        total += s->values[rank++];
    if (settings->max_order && rank > settings->max_order)
        rank = settings->max_order;
    const size_t order = (size_t)order_reaching(s->values, rank, settings->share * total);
    et_subspace *made =
        malloc(sizeof *made + order * (sizeof(double) + (1 + (size_t)dimension) * sizeof(float)));
    if (!made)
        return NULL;
    made->dimension = dimension;
    made->order = (int)order;
    made->total = total;
    made->weights = (float *)(made->eigenvalues + order);
    made->basis = made->weights + order;
    double energy = 0;
    for (size_t i = 0; i < order; i++) {
        made->eigenvalues[i] = s->values[i];
        made->weights[i] = (float)pow(s->values[i] / s->values[0], settings->gamma);
        energy += (double)made->weights[i] * made->weights[i];
    }
    for (size_t i = 0; i < order; i++)
        made->weights[i] = (float)(made->weights[i] / sqrt(energy));
    return made;
}

/* Copy `rows` of `width` values between floats, `stride` apart, and packed doubles. */
static void widen(double *to, const float *from, int rows, int width, int stride)
{
    for (int i = 0; i < rows; i++, from += stride)
        for (int j = 0; j < width; j++)
            *to++ = from[j];
}

static void narrow(float *to, const double *from, int rows, int width, int stride)
{
    for (int i = 0; i < rows; i++, to += stride)
        for (int j = 0; j < width; j++)
            to[j] = (float)*from++;
}

/* Each of the `rows` of `mixes` says how much of every view goes into one row of `out`. */
static int mix_floats(float *out, const double *mixes, int rows, et_views views)
{
    float *narrowed = malloc((size_t)rows * views.count * sizeof *narrowed);
    if (!narrowed)
        return ET_ERR_MEMORY;
    narrow(narrowed, mixes, rows, views.count, views.count);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, views.dimension, views.count, 1,
                narrowed, views.count, views.values, views.dimension, 0, out, views.dimension);
    free(narrowed);
    return ET_OK;
}

static int mix_doubles(float *out, const double *mixes, int rows, et_views views)
{
    double *x = malloc((size_t)(views.count + rows) * BLOCK * sizeof *x);
    if (!x)
        return ET_ERR_MEMORY;
    double *mixed = x + (size_t)views.count * BLOCK;
    for (int first = 0; first < views.dimension; first += BLOCK) {
        const int width = ET_MIN(BLOCK, views.dimension - first);
        widen(x, views.values + first, views.count, width, views.dimension);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, width, views.count, 1, mixes,
                    views.count, x, width, 0, mixed, width);
        narrow(out + first, mixed, rows, width, views.dimension);
    }
    free(x);
    return ET_OK;
}

/* U = X V D^(-1/2). This spoils V. */
static int lift(et_subspace *subspace, et_views views, const spectrum *s)
{
    int strong = 0;
    for (int i = 0; i < subspace->order; i++) {
        cblas_dscal(s->size, 1 / sqrt(s->values[i]), s->vectors + (size_t)i * s->size, 1);
        strong += s->values[i] > FAINT * s->values[0];
    }
    const int err = strong ? mix_floats(subspace->basis, s->vectors, strong, views) : ET_OK;
    if (err || strong == subspace->order)
        return err;
    return mix_doubles(subspace->basis + (size_t)strong * views.dimension,
                       s->vectors + (size_t)strong * s->size, subspace->order - strong, views);
}

int et_pca_dual(et_subspace **subspace, et_views views, const double *gram, int stride,
                const et_pca_settings *settings)
{
    *subspace = NULL;
    spectrum s = {0};
    int err = settings_valid(settings) ? decompose(&s, gram, views.count, stride) : ET_ERR_ARGUMENT;
    if (!err) {
        *subspace = weigh(&s, views.dimension, settings);
        err = *subspace ? lift(*subspace, views, &s) : ET_ERR_MEMORY;
    }
    if (err)
        et_subspace_free(subspace);
    free(s.values);
    return err;
}

/* With more views than values, X X' is the smaller matrix, and its eigenvectors are U itself. */
static int pca_primal(et_subspace **subspace, const double *scatter, int dimension,
                      const et_pca_settings *settings)
{
    spectrum s = {0};
    int err = decompose(&s, scatter, dimension, dimension);
    if (!err) {
        *subspace = weigh(&s, dimension, settings);
        if (*subspace)
            narrow((*subspace)->basis, s.vectors, (*subspace)->order, dimension, dimension);
        else
            err = ET_ERR_MEMORY;
    }
    free(s.values);
    return err;
}

int et_subspace_fit(et_subspace **subspace, const float *views, int count, int dimension,
                    const et_pca_settings *settings)
{
    *subspace = NULL;
    if (count < 0 || dimension < 1 || !settings_valid(settings))
        return ET_ERR_ARGUMENT;
    const bool dual = count <= dimension;
    const int size = dual ? count : dimension;
    double *products = calloc((size_t)size * size + 1, sizeof *products);
    double *x = reallocarray(NULL, (size_t)size + 1, BLOCK * sizeof *x);
    int err = products && x ? ET_OK : ET_ERR_MEMORY;
    for (int first = 0; !err && dual && count && first < dimension; first += BLOCK) {
        const int width = ET_MIN(BLOCK, dimension - first);
        widen(x, views + first, count, width, dimension);
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, size, width, 1, x, width, 1, products,
                    size);
    }
    for (int first = 0; !err && !dual && first < count; first += BLOCK) {
        const int height = ET_MIN(BLOCK, count - first);
        widen(x, views + (size_t)first * dimension, height, dimension, dimension);
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, size, height, 1, x, size, 1, products,
                    size);
    }
    free(x);
    if (!err)
        err = dual ? et_pca_dual(subspace, (et_views){views, count, dimension}, products, size,
                                 settings)
                   : pca_primal(subspace, products, size, settings);
    free(products);
    return err;
}

void et_subspace_free(et_subspace **subspace)
{
    free(*subspace);
    *subspace = NULL;
}
