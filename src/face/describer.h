/* Turns crops into the views that subspaces are made of. Safe from any thread. */
#ifndef ET_FACE_DESCRIBER_H
#define ET_FACE_DESCRIBER_H

#include <eigentrack/subspace.h>

typedef struct et_describer et_describer;

/* Names the features and the net's weights. Whatever was stored under another recipe must be
 * made again from its crops. */
const char *et_describer_recipe(const et_describer *describer);

#endif
