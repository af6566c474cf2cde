#include "gallery/signature.h"

#include "subspace/factor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t value_count(const et_signature *signature)
{
    return (size_t)signature->order * (size_t)signature->dimension;
}

size_t et_signature_size(const et_signature *signature)
{
    return sizeof *signature + value_count(signature) * sizeof *signature->factor;
}

et_support et_support_sum(et_support a, et_support b)
{
    const float evidence = a.evidence + b.evidence;
    const float share = evidence > 0 ? b.evidence / evidence : 0;
    return (et_support){evidence, a.face_width + share * (b.face_width - a.face_width)};
}

et_support et_support_of(const et_crop *crops, int count)
{
    et_support sum = {0};
    for (int i = 0; i < count; i++)
        sum = et_support_sum(sum, (et_support){crops[i].quality, crops[i].face_width});
    return sum;
}

int et_signature_make(et_signature **signature, const et_subspace *subspace, et_support support)
{
    et_signature head = {et_subspace_order(subspace), et_subspace_dimension(subspace), support, 0};
    const float *weights = et_subspace_weights(subspace);
    for (int i = 0; i < head.order; i++)
        head.trace += weights[i];
    *signature = malloc(et_signature_size(&head));
    if (!*signature)
        return ET_ERR_MEMORY;
    **signature = head;
    et_subspace_factor(subspace, (*signature)->factor);
    return ET_OK;
}

/* Makes the signature of a subspace that was just fitted, with this status, and frees that. */
static int sign(et_signature **signature, int status, et_subspace **subspace, et_support support)
{
    if (!status)
        status = et_signature_make(signature, *subspace, support);
    et_subspace_free(subspace);
    return status;
}

int et_signature_fit(et_signature **signature, const et_features *features, const float *views,
                     int crops, et_support support)
{
    et_subspace *subspace = NULL;
    const int status = et_subspace_fit(&subspace, views, crops * features->views_per_crop,
                                       features->dimension, &features->pca);
    return sign(signature, status, &subspace, support);
}

int et_signature_of_crops(et_signature **signature, et_describer *describer, const et_crop *crops,
                          int count)
{
    et_subspace *subspace = NULL;
    const int status = et_describer_fit(describer, crops, count, &subspace);
    return sign(signature, status, &subspace, et_support_of(crops, count));
}

int et_signature_read(et_signature **signature, const void *bytes, size_t size,
                      const et_features *features)
{
    et_signature head;
    if (size < sizeof head)
        return ET_ERR_FORMAT;
    memcpy(&head, bytes, sizeof head);
    if (head.dimension != features->dimension || head.order < 0 ||
        head.order > features->pca.max_order || et_signature_size(&head) > size ||
        !isfinite(head.support.face_width + head.support.evidence + head.trace))
        return ET_ERR_FORMAT;
    *signature = malloc(et_signature_size(&head));
    if (!*signature)
        return ET_ERR_MEMORY;
    memcpy(*signature, bytes, et_signature_size(&head));
    return ET_OK;
}

static float *put_scaled(float *to, const et_signature *signature, float share)
{
    const float scale = signature->order ? sqrtf(share / signature->trace) : 0;
    for (size_t i = 0; i < value_count(signature); i++)
        *to++ = scale * signature->factor[i];
    return to;
}

/* The rows of both factors, as views, have the weighted sum of the two P as their scatter. */
int et_signature_absorb(et_signature **signature, const et_signature *other,
                        const et_features *features)
{
    const et_signature *old = *signature;
    const et_support support = et_support_sum(old->support, other->support);
    if (!other->order || !(support.evidence > 0))
        return ET_OK;
    const float share = other->support.evidence / support.evidence;
    float *views = calloc(value_count(old) + value_count(other), sizeof *views);
    if (!views)
        return ET_ERR_MEMORY;
    put_scaled(put_scaled(views, old, 1 - share), other, share);
    const et_pca_settings pca = {.share = 1, .max_order = features->pca.max_order, .gamma = 1};
    et_subspace *subspace = NULL;
    et_signature *mean;
    int status = et_subspace_fit(&subspace, views, old->order + other->order, old->dimension, &pca);
    status = sign(&mean, status, &subspace, support);
    if (!status) {
        free(*signature);
        *signature = mean;
    }
    free(views);
    return status;
}

double et_signature_overlap(const et_signature *a, const et_signature *b)
{
    return et_factor_overlap(a->factor, a->order, b->factor, b->order, a->dimension);
}
