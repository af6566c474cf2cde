#include "subspace/pca.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

/* An eigenvalue below this share of the first is rounding. */
static const double NEGLIGIBLE = 1e-10;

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

static int choose_order(const spectrum *s, const et_pca_settings *settings)
{
    int rank = 0, order = 0;
    double total = 0, kept = 0;
    while (rank < s->size && s->values[rank] > NEGLIGIBLE * s->values[0])
        total += s->values[rank++];
    while (order < rank && kept < settings->share * total)
        kept += s->values[order++];
    return settings->max_order && order > settings->max_order ? settings->max_order : order;
}

/* A subspace that lacks only its basis. */
static et_subspace *weigh(const spectrum *s, int dimension, const et_pca_settings *settings)
{
    const size_t order = (size_t)choose_order(s, settings);
    et_subspace *made =
        malloc(sizeof *made + order * (sizeof(double) + (1 + (size_t)dimension) * sizeof(float)));
    if (!made)
        return NULL;
    made->dimension = dimension;
    made->order = (int)order;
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

static void set_basis(et_subspace *subspace, const double *rows)
{
    for (size_t i = 0; i < (size_t)subspace->order * subspace->dimension; i++)
        subspace->basis[i] = (float)rows[i];
}

/* U = X V D^(-1/2). This spoils V. */
static int lift(et_subspace *subspace, et_views views, const spectrum *s)
{
    const int order = subspace->order;
    if (!order)
        return ET_OK;
    double *rows = malloc((size_t)order * views.dimension * sizeof *rows);
    if (!rows)
        return ET_ERR_MEMORY;
    for (int i = 0; i < order; i++)
        cblas_dscal(s->size, 1 / sqrt(s->values[i]), s->vectors + (size_t)i * s->size, 1);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, order, views.dimension, views.count, 1,
                s->vectors, s->size, views.values, views.dimension, 0, rows, views.dimension);
    set_basis(subspace, rows);
    free(rows);
    return ET_OK;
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
            set_basis(*subspace, s.vectors);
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
    const size_t values = (size_t)count * dimension;
    double *x = reallocarray(NULL, 1 + values + (size_t)size * size, sizeof *x);
    if (!x)
        return ET_ERR_MEMORY;
    for (size_t i = 0; i < values; i++)
        x[i] = views[i];
    double *products = x + values;
    if (count)
        cblas_dsyrk(CblasRowMajor, CblasLower, dual ? CblasNoTrans : CblasTrans, size,
                    dual ? dimension : count, 1, x, dimension, 0, products, size);
    const int err =
        dual ? et_pca_dual(subspace, (et_views){x, count, dimension}, products, size, settings)
             : pca_primal(subspace, products, size, settings);
    free(x);
    return err;
}

void et_subspace_free(et_subspace **subspace)
{
    free(*subspace);
    *subspace = NULL;
}
