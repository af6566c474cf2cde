#include "face/describer.h"

#include "face/crop.h"
#include "face/pixels.h"
#include "face/sface.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Raise this with any change to what crops turn into: views, signatures or likenesses. */
enum { REVISION = 5 };

struct et_describer {
    et_features features;
    et_net *net; /* the classic engine has none */
    char recipe[64];
};

int et_describer_open(et_describer **describer, const et_settings *settings)
{
    static const et_features neural = {
        ET_ENGINE_NEURAL, ET_SFACE_DIMENSION, 1, {.share = 1, .max_order = 4, .gamma = 1}};
    static const et_features classic = {
        ET_ENGINE_CLASSIC,
        ET_PIXEL_DIMENSION,
        ET_PIXEL_VIEWS,
        {.share = 1, .max_order = ET_PIXEL_ORDER, .gamma = ET_PIXEL_GAMMA}};
    et_describer *d = *describer = malloc(sizeof *d);
    if (!d)
        return ET_ERR_MEMORY;
    const bool has_net = settings->engine == ET_ENGINE_NEURAL;
    *d = (et_describer){.features = has_net ? neural : classic};
    const int status = has_net ? et_sface_open(&d->net, settings) : ET_OK;
    (void)snprintf(d->recipe, sizeof d->recipe, "%s/%d/%x", has_net ? "sface" : ET_PIXEL_RECIPE,
                   REVISION, d->net ? et_net_checksum(d->net) : 0);
    if (status)
        et_describer_close(describer);
    return status;
}

void et_describer_close(et_describer **describer)
{
    if (!*describer)
        return;
    et_net_close(&(*describer)->net);
    free(*describer);
    *describer = NULL;
}

void et_describer_prepare(et_describer *describer, int users)
{
    if (describer->net)
        et_net_prepare(describer->net, users);
}

const et_features *et_describer_features(const et_describer *describer)
{
    return &describer->features;
}

const char *et_describer_recipe(const et_describer *describer)
{
    return describer->recipe;
}

int et_describer_views(et_describer *describer, const et_crop *crop, float *views)
{
    const et_features *features = &describer->features;
    int status = ET_OK;
    if (describer->net)
        status = et_sface_view(describer->net, crop, views);
    else
        et_pixel_views(crop->pixels, views);
    if (!status)
        cblas_sscal(features->views_per_crop * features->dimension,
                    sqrtf(fmaxf(crop->quality, ET_LEAST_QUALITY)), views, 1);
    return status;
}

int et_describer_fit(et_describer *describer, const et_crop *crops, int count,
                     et_subspace **subspace)
{
    const et_features *features = &describer->features;
    const size_t per_crop = (size_t)features->views_per_crop * (size_t)features->dimension;
    float *views = calloc((size_t)count, per_crop * sizeof *views);
    int status = views ? ET_OK : ET_ERR_MEMORY;
    for (int i = 0; i < count && !status; i++)
        status = et_describer_views(describer, &crops[i], views + (size_t)i * per_crop);
    if (!status)
        status = et_subspace_fit(subspace, views, count * features->views_per_crop,
                                 features->dimension, &features->pca);
    free(views);
    return status;
}
