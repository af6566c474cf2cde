/* Turns crops into the views that subspaces are made of. Safe from any thread. */
#ifndef ET_FACE_DESCRIBER_H
#define ET_FACE_DESCRIBER_H

#include <eigentrack/context.h>

/* The shape of an engine's features. */
typedef struct et_features {
    et_engine engine;
    int dimension;
    int views_per_crop;
    et_pca_settings pca;
} et_features;

typedef struct et_describer et_describer;

/* The settings' engine and thread count are settled, not defaults. */
int et_describer_open(et_describer **describer, const et_settings *settings);
void et_describer_close(et_describer **describer);

/* Compiles the net for so many threads now, rather than when it is first needed. */
void et_describer_prepare(et_describer *describer, int users);

const et_features *et_describer_features(const et_describer *describer);

/* Names the features and the net's weights. Whatever was stored under another recipe must be
 * made again from its crops. */
const char *et_describer_recipe(const et_describer *describer);

/* Writes the crop's views, one after another. The better the crop, the longer they are, and so
 * the more they weigh in a subspace. */
int et_describer_views(et_describer *describer, const et_crop *crop, float *views);

/* The subspace of the crops' views. */
int et_describer_fit(et_describer *describer, const et_crop *crops, int count,
                     et_subspace **subspace);

#endif
