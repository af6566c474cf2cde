#include "face/detector.h"

#include "face/cascade.h"
#include "face/models.h"
#include "face/yunet.h"

#include <stdlib.h>

/* A look at one face: the side of the net's input, and of what that shows, in faces. */
typedef struct window {
    int side;
    float faces;
} window;

static const window close_look = {64, 1.9f}, wide_look = {64, 3.4f}, fine_look = {128, 1.9f};

#define CASCADE_SMALLEST 16.0f

/* The classic engine has no nets. */
struct et_detector {
    et_net *sweep_net, *window_net;
};

static int open_nets(et_detector *detector, const et_settings *settings)
{
    char *path;
    int status = et_model_path(settings->models, ET_MODEL_DETECTOR, &path, &settings->log);
    if (status)
        return status;
    et_net_settings net = {path,          ET_YUNET_INPUT,       0, settings->threads,
                           settings->log, .half_will_do = false};
    status = et_net_open(&detector->sweep_net, &net);
    net.side = close_look.side;
    if (!status)
        status = et_net_open(&detector->window_net, &net);
    free(path);
    return status;
}

int et_detector_open(et_detector **detector, const et_settings *settings)
{
    *detector = calloc(1, sizeof **detector);
    if (!*detector)
        return ET_ERR_MEMORY;
    const int status =
        settings->engine == ET_ENGINE_NEURAL ? open_nets(*detector, settings) : ET_OK;
    if (status)
        et_detector_close(detector);
    return status;
}

void et_detector_close(et_detector **detector)
{
    if (!*detector)
        return;
    et_net_close(&(*detector)->sweep_net);
    et_net_close(&(*detector)->window_net);
    free(*detector);
    *detector = NULL;
}

void et_detector_prepare(et_detector *detector, int users)
{
    if (!detector->sweep_net)
        return;
    et_net_prepare(detector->sweep_net, users);
    et_net_prepare(detector->window_net, users);
}

static int whole_grains(float pixels)
{
    return ET_YUNET_GRAIN * (int)ceilf(ET_MAX(pixels - 0.5f, 1) / ET_YUNET_GRAIN);
}

int et_detector_sweep(et_detector *detector, const et_picture *picture, const et_tile *tile,
                      et_detections *found)
{
    if (!detector->sweep_net)
        return et_cascade_find(picture, tile->region, CASCADE_SMALLEST / tile->scale, tile->largest,
                               found);
    const int width = whole_grains(tile->region.w * tile->scale);
    const int height = whole_grains(tile->region.h * tile->scale);
    const et_box padded = et_box_around(et_box_centre(tile->region), (float)width / tile->scale,
                                        (float)height / tile->scale);
    const int first = found->count;
    const int status = et_yunet_find(detector->sweep_net, picture, padded, width, height, found);
    /* A large face may not fit in the tile, and the net takes a part of one for the whole. */
    for (int i = found->count - 1; i >= first; i--)
        if (et_box_size(found->items[i].box) > tile->largest)
            ET_REMOVE(found, i);
    return status;
}

static et_detection closest_to(const et_detections *found, et_box expected, float slack)
{
    et_detection best = {0};
    float best_fit = 0;
    ET_EACH (face, found) {
        const float iou =
            et_box_iou(et_box_scaled(face->box, slack), et_box_scaled(expected, slack));
        if (iou > 0.2f && iou * face->score > best_fit) {
            best_fit = iou * face->score;
            best = *face;
        }
    }
    return best;
}

/* The net knows faces that its input's edge cuts, but not ones that trail off in repeated pixels,
 * so a window stays inside the picture where it can. */
static float inside(float start, float length, float limit)
{
    return length <= limit ? ET_CLAMP(start, 0, limit - length) : start;
}

static int look_at(et_detector *detector, const et_picture *picture, et_box expected, window look,
                   et_detection *face)
{
    const float size = et_box_size(expected);
    const et_box bounds = et_picture_bounds(picture);
    et_box region = et_box_around(et_box_centre(expected), size * look.faces, size * look.faces);
    region.x = inside(region.x, region.w, bounds.w);
    region.y = inside(region.y, region.h, bounds.h);
    et_net *net = look.side == close_look.side ? detector->window_net : detector->sweep_net;
    et_detections found = {0};
    const int status = net ? et_yunet_find(net, picture, region, look.side, look.side, &found)
                           : et_cascade_find(picture, region, size / 1.3f, size * 1.3f, &found);
    *face = closest_to(&found, expected, look.faces / close_look.faces);
    free(found.items);
    return status;
}

int et_detector_look(et_detector *detector, const et_picture *picture, et_box expected,
                     et_detection *face)
{
    return look_at(detector, picture, expected, close_look, face);
}

int et_detector_look_around(et_detector *detector, const et_picture *picture, et_box expected,
                            et_detection *face)
{
    const int status = look_at(detector, picture, expected, wide_look, face);
    return status || face->score == 0 ? status
                                      : et_detector_look(detector, picture, face->box, face);
}

static et_picture mirrored(et_picture picture)
{
    for (et_plane *plane = picture.planes; plane < picture.planes + picture.plane_count; plane++) {
        plane->origin += (plane->width - 1) * plane->step_x;
        plane->step_x = -plane->step_x;
    }
    return picture;
}

static et_detection mirrored_face(const et_detection *face, float width)
{
    static const int twin[ET_LANDMARKS] = {ET_RIGHT_EYE, ET_LEFT_EYE, ET_NOSE, ET_RIGHT_MOUTH,
                                           ET_LEFT_MOUTH};
    et_detection mirror = *face;
    mirror.box.x = width - face->box.x - face->box.w;
    for (int i = 0; i < ET_LANDMARKS; i++)
        mirror.landmarks[twin[i]] = (et_point){width - face->landmarks[i].x, face->landmarks[i].y};
    return mirror;
}

/* Landmarks are more exact in a larger window. The net's errors in a mirror are other errors, so
 * the mean of both looks is closer still. */
int et_detector_refine(et_detector *detector, const et_picture *picture, et_detection *face)
{
    et_detection seen;
    int status = look_at(detector, picture, face->box, fine_look, &seen);
    if (status)
        return status;
    if (seen.score > 0)
        *face = seen;
    const float width = et_picture_bounds(picture).w;
    const et_picture mirror = mirrored(*picture);
    status = look_at(detector, &mirror, mirrored_face(face, width).box, fine_look, &seen);
    if (seen.score > 0) {
        seen = mirrored_face(&seen, width);
        et_detection_blend(face, &seen, 0.5f);
    }
    return status;
}
