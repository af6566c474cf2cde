/* A subspace's factor is its `order` rows sqrt(w_i) u_i. With A and B the factors of two
 * subspaces, <Pa, Pb> = |A B'|^2, so the factor is all that matching needs to keep. */
#ifndef ET_SUBSPACE_FACTOR_H
#define ET_SUBSPACE_FACTOR_H

#include <eigentrack/subspace.h>

/* Writes order * dimension values. */
void et_subspace_factor(const et_subspace *subspace, float *rows);

/* What et_subspace_overlap gives for the subspaces that the factors came from. */
double et_factor_overlap(const float *a, int a_order, const float *b, int b_order, int dimension);

#endif
