/* The inside of a subspace, and the step that fitting and the sliding window share. */
#ifndef ET_SUBSPACE_PCA_H
#define ET_SUBSPACE_PCA_H

#include <eigentrack/subspace.h>

/* One allocation holds it all. */
struct et_subspace {
    int dimension, order;
    double total; /* of the eigenvalues, those that were cut off too */
    float *weights, *basis;
    double eigenvalues[];
};

/* Views, one after another. Their products are taken in doubles, because K squares the condition
 * of X: in floats, rounding would pass for components. */
typedef struct et_views {
    const float *values;
    int count, dimension;
} et_views;

/* The subspace of the views, given their K, whose rows are `stride` apart. Row i need only be
 * filled as far as the diagonal. */
int et_pca_dual(et_subspace **subspace, et_views views, const double *gram, int stride,
                const et_pca_settings *settings);

#endif
