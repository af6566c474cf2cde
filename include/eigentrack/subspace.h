/* Principal subspaces of sets of views, and the distance between two of them.
 *
 * With one view per column of X, the dual form of PCA takes K = X'X = V D V' and
 * U = X V D^(-1/2). Nothing is centred here: subtract a mean first if you want one.
 * A subspace stands for P = U W U', with W diagonal, W ~ D^gamma and |W| = 1, and the distance
 * between two is |Pa - Pb| = sqrt(2 - 2 <Pa, Pb>), all in the Frobenius norm.
 *
 * A subspace never changes, so threads may share it. A window belongs to one thread at a time. */
#ifndef EIGENTRACK_SUBSPACE_H
#define EIGENTRACK_SUBSPACE_H

#include <eigentrack/common.h>

typedef struct et_pca_settings {
    double share;  /* keep the fewest components whose eigenvalues reach this share; (0, 1], 1 */
    int max_order; /* and no more than this many; 0, the default, sets no limit */
    double gamma;  /* the exponent of the weights; 0 weighs all components alike; default 1 */
} et_pca_settings;

ET_API void et_pca_settings_default(et_pca_settings *settings);

typedef struct et_subspace et_subspace;

/* Fits `count` views of `dimension` values each, stored one after another. Eigenvalues below
 * 1e-10 of the first are dropped, so views that are all zero give a subspace of order 0.
 * Settings out of range, and values that are not finite, are ET_ERR_ARGUMENT. */
ET_API int et_subspace_fit(et_subspace **subspace, const float *views, int count, int dimension,
                           const et_pca_settings *settings);
ET_API void et_subspace_free(et_subspace **subspace);

ET_API int et_subspace_dimension(const et_subspace *subspace);
ET_API int et_subspace_order(const et_subspace *subspace);

/* The order that a fit with a smaller share would have given. Such a fit's components are the
 * first of these, so one fit serves a whole range of shares. */
ET_API int et_subspace_order_for(const et_subspace *subspace, double share);

/* The orthonormal components, one after another, and the diagonals of D and W; largest first.
 * They live as long as the subspace. */
ET_API const float *et_subspace_basis(const et_subspace *subspace);
ET_API const double *et_subspace_eigenvalues(const et_subspace *subspace);
ET_API const float *et_subspace_weights(const et_subspace *subspace);

/* <Pa, Pb>, from 0 to 1, of two subspaces of one dimension. */
ET_API double et_subspace_overlap(const et_subspace *a, const et_subspace *b);

/* |Pa - Pb|, from 0 to sqrt(2). */
ET_API double et_subspace_distance(const et_subspace *a, const et_subspace *b);

/* U'x for each of `count` views: `order` coordinates a view, one view after another. */
ET_API void et_subspace_project(const et_subspace *subspace, const float *views, int count,
                                float *coordinates);

/* The share of the view's energy that lies outside the subspace, from 0 to 1. */
ET_API double et_subspace_residual(const et_subspace *subspace, const float *view);

/* The latest `capacity` views and their K. A new view replaces one row and column of K, so an
 * update costs one product with each view, and no error builds up. */
typedef struct et_window et_window;

ET_API int et_window_open(et_window **window, int dimension, int capacity);
ET_API void et_window_close(et_window **window);

/* Copies a view in. When the window is full, the oldest leaves. */
ET_API void et_window_push(et_window *window, const float *view);
ET_API int et_window_count(const et_window *window);

/* What et_subspace_fit gives for the views in the window. The caller frees it. */
ET_API int et_window_subspace(const et_window *window, const et_pca_settings *settings,
                              et_subspace **subspace);

#endif
