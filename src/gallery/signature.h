/* A signature is a subspace in the form that matching needs, in one block of memory that can be
 * stored as it is. free() ends one. */
#ifndef ET_GALLERY_SIGNATURE_H
#define ET_GALLERY_SIGNATURE_H

#include "face/describer.h"

/* What a subspace rests on. */
typedef struct et_support {
    float evidence;   /* the sum of its crops' qualities */
    float face_width; /* their mean, weighed by quality */
} et_support;

et_support et_support_of(const et_crop *crops, int count);
et_support et_support_sum(et_support a, et_support b);

typedef struct et_signature {
    int32_t order, dimension;
    et_support support;
    float trace;    /* the sum of the weights */
    float factor[]; /* see subspace/factor.h */
} et_signature;

int et_signature_make(et_signature **signature, const et_subspace *subspace, et_support support);

/* The signature of the views of so many crops. */
int et_signature_fit(et_signature **signature, const et_features *features, const float *views,
                     int crops, et_support support);

int et_signature_of_crops(et_signature **signature, et_describer *describer, const et_crop *crops,
                          int count);

/* Copies the signature that the bytes start with. ET_ERR_FORMAT, unlogged, if there is none. */
int et_signature_read(et_signature **signature, const void *bytes, size_t size,
                      const et_features *features);

size_t et_signature_size(const et_signature *signature);

/* Replaces a signature by its mean with another, each weighed by its evidence. */
int et_signature_absorb(et_signature **signature, const et_signature *other,
                        const et_features *features);

/* <Pa, Pb> */
double et_signature_overlap(const et_signature *a, const et_signature *b);

#endif
