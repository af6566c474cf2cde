#include "face/sface.h"

#include "face/crop.h"
#include "face/models.h"
#include "face/population.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = ET_ENLARGED_SIDE, PLANE = SIDE * SIDE };

int et_sface_open(et_net **net, const et_settings *settings)
{
    char *path;
    int status = et_model_path(settings->models, ET_MODEL_EMBEDDER, &path, &settings->log);
    if (status)
        return status;
    status = et_net_open(net, &(et_net_settings){path, "data", SIDE, settings->threads,
                                                 settings->log, .half_will_do = true});
    free(path);
    return status;
}

static void normalise(float *view)
{
    const float length = cblas_snrm2(ET_SFACE_DIMENSION, view, 1);
    for (int i = 0; i < ET_SFACE_DIMENSION; i++)
        view[i] = isnormal(length) ? view[i] / length : 0;
}

int et_sface_embed(et_net *net, const et_crop *crop, float view[ET_SFACE_DIMENSION])
{
    et_net_copy *copy;
    float *planes;
    const float *embedding;
    int status = et_net_borrow(net, &copy);
    if (!status)
        status = et_net_input(copy, SIDE, SIDE, &planes);
    if (!status) {
        et_crop_enlarge(planes, crop);
        for (ptrdiff_t colour = 1; colour < 3; colour++)
            memcpy(planes + colour * PLANE, planes, PLANE * sizeof *planes);
        status = et_net_run(copy);
    }
    if (!status)
        status = et_net_output(copy, "fc1", ET_SFACE_DIMENSION, &embedding);
    if (!status) {
        memcpy(view, embedding, ET_SFACE_DIMENSION * sizeof *view);
        normalise(view);
    }
    et_net_return(&copy);
    return status;
}

int et_sface_view(et_net *net, const et_crop *crop, float view[ET_SFACE_DIMENSION])
{
    const int status = et_sface_embed(net, crop, view);
    if (status)
        return status;
    const float small = et_smallness(crop->face_width);
    for (int i = 0; i < ET_SFACE_DIMENSION; i++)
        view[i] -= (1 - small) * et_population_sharp[i] + small * et_population_small[i];
    normalise(view);
    return ET_OK;
}
