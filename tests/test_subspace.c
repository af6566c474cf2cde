#include "support/test.h"

#include "subspace/factor.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 96 };

typedef struct views {
    int count, dimension;
    float values[MOST * MOST];
} views;

static float noise(unsigned short seed[3])
{
    return (float)(2 * erand48(seed) - 1);
}

static views random_views(unsigned short seed[3], int count, int dimension)
{
    views made = {.count = count, .dimension = dimension};
    for (int i = 0; i < count * dimension; i++)
        made.values[i] = noise(seed);
    return made;
}

static et_subspace *fit(const views *v, et_pca_settings settings)
{
    et_subspace *subspace;
    assert_int_equal(et_subspace_fit(&subspace, v->values, v->count, v->dimension, &settings), 0);
    return subspace;
}

/* P by another road: the SVD of X itself, which never forms K. Returns the order. */
static int reference(const views *v, double gamma, double *singular, double *projector)
{
    static double x[MOST * MOST], u[MOST * MOST];
    double spare[MOST], norm = 0;
    const int d = v->dimension;
    for (int i = 0; i < v->count * d; i++)
        x[i] = v->values[i];
    assert_int_equal(LAPACKE_dgesvd(LAPACK_COL_MAJOR, 'S', 'N', d, v->count, x, d, singular, u, d,
                                    NULL, 1, spare),
                     0);
    int order = 0;
    while (order < d && order < v->count && singular[order] > 1e-5 * singular[0])
        norm += pow(singular[order++], 4 * gamma);
    memset(projector, 0, sizeof *projector * d * d);
    for (int k = 0; k < order; k++) {
        const double weight = pow(singular[k], 2 * gamma) / sqrt(norm);
        for (int i = 0; i < d * d; i++)
            projector[i] += weight * u[k * d + i / d] * u[k * d + i % d];
    }
    return order;
}

static void assert_is_pca_of(const et_subspace *subspace, const views *v, double gamma)
{
    static double projector[MOST * MOST];
    double singular[MOST];
    const int d = v->dimension, order = reference(v, gamma, singular, projector);
    assert_int_equal(et_subspace_order(subspace), order);
    for (int k = 0; k < order; k++) {
        const double error = et_subspace_eigenvalues(subspace)[k] - singular[k] * singular[k];
        assert_true(fabs(error) < 1e-12 * singular[0] * singular[0]);
        const float *u = et_subspace_basis(subspace) + (size_t)k * d;
        for (int i = 0; i < d * d; i++)
            projector[i] -= (double)et_subspace_weights(subspace)[k] * u[i / d] * u[i % d];
    }
    for (int i = 0; i < d * d; i++)
        assert_true(fabs(projector[i]) < 1e-5);
}

/* Runs of fresh, repeated, dependent, empty and huge views; some fill the whole window. */
static void next_view(unsigned short seed[3], int kind, const views *held, float *view)
{
    const float *a = held->values + nrand48(seed) % held->count * held->dimension;
    const float *b = held->values + nrand48(seed) % held->count * held->dimension;
    for (int i = 0; i < held->dimension; i++) {
        const float choices[] = {a[i], (a[i] - b[i]) / 2, 0, 1e4F * noise(seed), noise(seed)};
        view[i] = choices[kind];
    }
}

static void slide(int dimension, int capacity, double gamma)
{
    unsigned short seed[3] = {1, (unsigned short)dimension, (unsigned short)capacity};
    const et_pca_settings settings = {.share = 1, .gamma = gamma};
    views held = {.count = 1, .dimension = dimension};
    et_window *window;
    assert_int_equal(et_window_open(&window, dimension, capacity), ET_OK);
    for (int step = 0, kind = 4; step < 3000; step++) {
        float view[MOST];
        kind = nrand48(seed) % 6 ? kind : (int)(nrand48(seed) % 5);
        next_view(seed, kind, &held, view);
        memmove(held.values + dimension, held.values, sizeof *view * (capacity - 1) * dimension);
        memcpy(held.values, view, sizeof *view * dimension);
        held.count = step < capacity ? step + 1 : capacity;
        et_window_push(window, view);
        assert_int_equal(et_window_count(window), held.count);

        et_subspace *slid, *fresh = fit(&held, settings);
        assert_int_equal(et_window_subspace(window, &settings, &slid), ET_OK);
        assert_is_pca_of(slid, &held, gamma);
        assert_is_pca_of(fresh, &held, gamma);
        et_subspace_free(&slid);
        et_subspace_free(&fresh);
    }
    et_window_close(&window);
    assert_null(window);
}

static void window_equals_pca_from_scratch(void **state)
{
    (void)state;
    slide(24, 8, 0);
    slide(32, 16, 1);
    slide(6, 12, 0.25);
    slide(5, 1, 1);
}

static void distance_is_that_of_the_projectors(void **state)
{
    (void)state;
    static double pa[MOST * MOST], pb[MOST * MOST];
    unsigned short seed[3] = {2};
    for (int trial = 0; trial < 24; trial++) {
        const double gamma = trial % 3 / 2.0;
        const views va = random_views(seed, 1 + trial * 4, 90);
        const views vb = random_views(seed, 1 + (int)(nrand48(seed) % 80), 90);
        et_subspace *a = fit(&va, (et_pca_settings){1, 0, gamma});
        et_subspace *b = fit(&vb, (et_pca_settings){1, 0, gamma});
        double singular[MOST], squares = 0;
        reference(&va, gamma, singular, pa);
        reference(&vb, gamma, singular, pb);
        for (int i = 0; i < 90 * 90; i++)
            squares += (pa[i] - pb[i]) * (pa[i] - pb[i]);
        assert_float_equal(et_subspace_distance(a, b), sqrt(squares), 1e-5);
        assert_float_equal(et_subspace_distance(b, a), sqrt(squares), 1e-5);
        assert_float_equal(et_subspace_overlap(a, a), 1, 1e-5);
        et_subspace_free(&a);
        et_subspace_free(&b);
    }
}

/* Sizes past those that are taken at once, in both forms: the components must be orthonormal and
 * hold all of every view. */
static void long_views_and_many_views_are_spanned(void **state)
{
    (void)state;
    unsigned short seed[3] = {3};
    const views shapes[] = {random_views(seed, 12, 700), random_views(seed, 700, 12)};
    for (const views *v = shapes; v < shapes + 2; v++) {
        et_subspace *subspace = fit(v, (et_pca_settings){1, 0, 0});
        double energy = 0;
        for (int i = 0; i < 12 * 700; i++)
            energy += (double)v->values[i] * v->values[i];
        assert_int_equal(et_subspace_order(subspace), 12);
        for (int i = 0; i < 12; i++) {
            energy -= et_subspace_eigenvalues(subspace)[i];
            assert_true(et_subspace_residual(subspace, v->values + i * v->dimension) < 1e-5);
        }
        assert_true(fabs(energy) < 1e-8);
        assert_float_equal(et_subspace_overlap(subspace, subspace), 1, 1e-5);
        et_subspace_free(&subspace);
    }
}

static void views_that_barely_differ_give_orthonormal_components(void **state)
{
    (void)state;
    unsigned short seed[3] = {4};
    views v = random_views(seed, 6, 600);
    for (int i = 600; i < 6 * 600; i++)
        v.values[i] = v.values[i % 600] + 1e-4F * v.values[i];
    et_subspace *subspace = fit(&v, (et_pca_settings){1, 0, 0});
    assert_int_equal(et_subspace_order(subspace), 6);
    float products[6 * 6];
    et_subspace_project(subspace, et_subspace_basis(subspace), 6, products);
    for (int i = 0; i < 6 * 6; i++)
        assert_true(fabsf(products[i] - (i % 7 ? 0.F : 1.F)) < 1e-5);
    et_subspace_free(&subspace);
}

/* Eigenvalues 9, 4, 2.25 and 0.75 or so, of 16. */
static const views axes = {4, 5, {[0] = 2, [6] = 3, [12] = 0.866F, [18] = 1.5F}};

static void order_follows_share_and_limit(void **state)
{
    (void)state;
    const struct {
        double share;
        int limit, order;
    } cases[] = {{0.01, 0, 1}, {0.56, 0, 1}, {0.57, 0, 2}, {0.95, 0, 3}, {1, 0, 4}, {1, 2, 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        et_subspace *subspace = fit(&axes, (et_pca_settings){cases[i].share, cases[i].limit, 1});
        assert_int_equal(et_subspace_order(subspace), cases[i].order);
        assert_int_equal(et_subspace_order_for(subspace, cases[i].share), cases[i].order);
        assert_int_equal(et_subspace_order_for(subspace, 0.5), 1);
        et_subspace_free(&subspace);
    }
}

static void views_split_into_coordinates_and_residual(void **state)
{
    (void)state;
    et_subspace *subspace = fit(&axes, (et_pca_settings){1, 2, 1});
    const float view[] = {1, 2, 0, 2, 4}, nothing[5] = {0};
    float coordinates[2];
    et_subspace_project(subspace, view, 1, coordinates);
    assert_float_equal(fabsf(coordinates[0]), 2, 1e-6);
    assert_float_equal(fabsf(coordinates[1]), 1, 1e-6);
    assert_float_equal(et_subspace_residual(subspace, view), 0.8, 1e-6);
    assert_true(et_subspace_residual(subspace, nothing) == 0);
    et_subspace_free(&subspace);
}

static void factors_overlap_as_their_subspaces_unless_damaged(void **state)
{
    (void)state;
    et_subspace *a = fit(&axes, (et_pca_settings){1, 2, 1}),
                *b = fit(&axes, (et_pca_settings){1, 0, 0});
    float fa[2 * 5], fb[4 * 5];
    et_subspace_factor(a, fa);
    et_subspace_factor(b, fb);
    assert_float_equal(et_factor_overlap(fa, 2, fb, 4, 5), et_subspace_overlap(a, b), 1e-6);
    fa[0] = NAN;
    assert_true(et_factor_overlap(fa, 2, fb, 4, 5) == 0);
    fa[0] = 1e9F;
    assert_true(et_factor_overlap(fa, 2, fb, 4, 5) == 0);
    et_subspace_free(&a);
    et_subspace_free(&b);
}

static void nothing_spans_nothing(void **state)
{
    (void)state;
    const et_pca_settings settings = {1, 0, 1};
    et_subspace *empty = fit(&(views){.dimension = 5}, settings), *full = fit(&axes, settings);
    assert_int_equal(et_subspace_order(empty), 0);
    assert_true(et_subspace_overlap(empty, full) == 0);
    assert_true(et_subspace_residual(empty, axes.values) == 1);
    et_subspace_free(&empty);
    et_subspace_free(&full);
}

static void nonsense_is_refused(void **state)
{
    (void)state;
    const et_pca_settings good = {1, 0, 1};
    const et_pca_settings bad[] = {{0, 0, 1}, {1.5, 0, 1}, {1, -1, 1}, {1, 0, -1}, {NAN, 0, 1}};
    et_subspace *subspace;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_int_equal(et_subspace_fit(&subspace, axes.values, 4, 5, &bad[i]), ET_ERR_ARGUMENT);
    assert_int_equal(et_subspace_fit(&subspace, (float[]){1, NAN}, 1, 2, &good), ET_ERR_ARGUMENT);
    assert_null(subspace);
    et_window *window;
    assert_int_equal(et_window_open(&window, 4, 0), ET_ERR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(window_equals_pca_from_scratch),
        cmocka_unit_test(distance_is_that_of_the_projectors),
        cmocka_unit_test(long_views_and_many_views_are_spanned),
        cmocka_unit_test(views_that_barely_differ_give_orthonormal_components),
        cmocka_unit_test(order_follows_share_and_limit),
        cmocka_unit_test(views_split_into_coordinates_and_residual),
        cmocka_unit_test(factors_overlap_as_their_subspaces_unless_damaged),
        cmocka_unit_test(nothing_spans_nothing),
        cmocka_unit_test(nonsense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
