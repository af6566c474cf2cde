/* What can be asked of a subspace once it is fitted. */
#include "base/util.h"
#include "subspace/factor.h"
#include "subspace/pca.h"

#include <cblas.h>
#include <math.h>

/* Products of rows are taken this many by this many, on the stack, so overlaps cannot fail. */
enum { TILE = 64 };

/* Rows, and their weights unless the rows already carry them. */
typedef struct weighted {
    const float *rows, *weights;
    int order;
} weighted;

int et_subspace_dimension(const et_subspace *subspace)
{
    return subspace->dimension;
}

int et_subspace_order(const et_subspace *subspace)
{
    return subspace->order;
}

const float *et_subspace_basis(const et_subspace *subspace)
{
    return subspace->basis;
}

const double *et_subspace_eigenvalues(const et_subspace *subspace)
{
    return subspace->eigenvalues;
}

const float *et_subspace_weights(const et_subspace *subspace)
{
    return subspace->weights;
}

void et_subspace_factor(const et_subspace *subspace, float *rows)
{
    const float *basis = subspace->basis;
    for (int i = 0; i < subspace->order; i++) {
        const float scale = sqrtf(subspace->weights[i]);
        for (int j = 0; j < subspace->dimension; j++)
            *rows++ = scale * *basis++;
    }
}

/* out = A B' */
static void multiply(const float *a, int a_rows, const float *b, int b_rows, int dimension,
                     float *out)
{
    if (a_rows && b_rows)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, a_rows, b_rows, dimension, 1, a,
                    dimension, b, dimension, 0, out, b_rows);
}

static weighted tile_at(weighted all, int first, int dimension)
{
    return (weighted){all.rows + (size_t)first * dimension,
                      all.weights ? all.weights + first : NULL, ET_MIN(TILE, all.order - first)};
}

static double tile_overlap(weighted a, weighted b, int dimension)
{
    float products[TILE * TILE];
    multiply(a.rows, a.order, b.rows, b.order, dimension, products);
    double sum = 0;
    for (int i = 0; i < a.order; i++)
        for (int j = 0; j < b.order; j++) {
            const double product = products[i * b.order + j];
            sum += product * product * (a.weights ? a.weights[i] * b.weights[j] : 1);
        }
    return sum;
}

/* <Pa, Pb> is the sum of w_i w_j (u_i . u_j)^2 over the components i of a and j of b. */
static double overlap(weighted a, weighted b, int dimension)
{
    double sum = 0;
    for (int i = 0; i < a.order; i += TILE)
        for (int j = 0; j < b.order; j += TILE)
            sum += tile_overlap(tile_at(a, i, dimension), tile_at(b, j, dimension), dimension);
    /* Only rounding takes it past 1. Rows that go further were damaged, and must match nobody. */
    return sum < 1.01 ? ET_MIN(sum, 1) : 0;
}

double et_factor_overlap(const float *a, int a_order, const float *b, int b_order, int dimension)
{
    return overlap((weighted){a, NULL, a_order}, (weighted){b, NULL, b_order}, dimension);
}

double et_subspace_overlap(const et_subspace *a, const et_subspace *b)
{
    if (a->dimension != b->dimension)
        return 0;
    return overlap((weighted){a->basis, a->weights, a->order},
                   (weighted){b->basis, b->weights, b->order}, a->dimension);
}

double et_subspace_distance(const et_subspace *a, const et_subspace *b)
{
    return sqrt(2 - 2 * et_subspace_overlap(a, b));
}

void et_subspace_project(const et_subspace *subspace, const float *views, int count,
                         float *coordinates)
{
    multiply(views, count, subspace->basis, subspace->order, subspace->dimension, coordinates);
}

double et_subspace_residual(const et_subspace *subspace, const float *view)
{
    const int dimension = subspace->dimension;
    const double energy = cblas_dsdot(dimension, view, 1, view, 1);
    double inside = 0;
    for (int i = 0; i < subspace->order; i++) {
        const float *component = subspace->basis + (size_t)i * dimension;
        const double coordinate = cblas_dsdot(dimension, component, 1, view, 1);
        inside += coordinate * coordinate;
    }
    return inside < energy ? 1 - inside / energy : 0;
}
