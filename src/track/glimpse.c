#include "track/glimpse.h"

#include "face/crop.h"

#include <stdlib.h>

#define PORTRAIT_FACES 1.7f /* enough around the face for either detector to find it again */

static int copy_plane(uint8_t *to, const et_picture *picture, int plane, et_box region)
{
    float values[ET_PORTRAIT_SIDE * ET_PORTRAIT_SIDE];
    const int side = plane ? ET_PORTRAIT_SIDE / 2 : ET_PORTRAIT_SIDE;
    const int status =
        et_picture_resample(picture, plane, region, (et_raster){values, side, side, side});
    const float gain = !picture->full_range ? 1 : (plane ? 224.0f : 219.0f) / 255;
    const float offset = !picture->full_range ? 0 : plane ? 128 * (1 - gain) : 16;
    for (int i = 0; i < side * side && !status; i++)
        to[i] = (uint8_t)ET_MIN(values[i] * gain + offset + 0.5f, 255);
    return status;
}

int et_glimpse_take(et_glimpse **glimpse, const et_picture *picture, const et_detection *face,
                    const et_patch *patch)
{
    et_glimpse *g = *glimpse = malloc(sizeof *g);
    if (!g)
        return ET_ERR_MEMORY;
    g->view.box = face->box;
    g->view.box.x /= picture->aspect;
    g->view.box.w /= picture->aspect;
    g->patch = *patch;
    g->features = NULL;
    const float side = et_box_size(face->box) * PORTRAIT_FACES;
    const et_box region = et_box_around(et_box_centre(face->box), side, side);
    et_portrait *portrait = &g->view.portrait;
    int status = et_crop_cut(&g->view.crop, picture, face);
    for (int i = 0; i < 3 && !status; i++)
        status = copy_plane(i ? portrait->chroma[i - 1] : portrait->luma, picture, i, region);
    if (status)
        et_glimpse_free(glimpse);
    return status;
}

void et_glimpse_free(et_glimpse **glimpse)
{
    if (*glimpse)
        free((*glimpse)->features);
    free(*glimpse);
    *glimpse = NULL;
}
