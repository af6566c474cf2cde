/* The frames that are still open to correction, without their pixels: who is where in each. */
#ifndef ET_TRACK_TIMELINE_H
#define ET_TRACK_TIMELINE_H

#include "base/util.h"
#include "track/glimpse.h"

/* Why the face may not be the one that the frame before showed. */
typedef enum et_doubt {
    ET_NO_DOUBT,
    ET_DOUBT_LOOKS, /* it was lost or crossed, or looks different */
    ET_DOUBT_CUT,   /* the picture jumped or dissolved, which takes stronger proof to clear */
} et_doubt;

/* One face in one frame. */
typedef struct et_mark {
    int64_t trail; /* marks of a trail lie in consecutive scenes */
    et_box box;    /* in the units of et_picture_bounds */
    float confidence;
    float change; /* since the detection before; 0 to 1 */
    bool guessed;
    bool stands; /* though its trail ended without another sighting */
    et_doubt doubt;
    et_glimpse *glimpse;        /* owned; most marks have none */
    struct et_subject *subject; /* whose it is, once the namer has it */
} et_mark;

/* Ticks count the frames that a stream was sent. The clock is their time, but always advancing. */
typedef struct et_instant {
    int64_t tick;
    double clock;
} et_instant;

typedef struct et_scene {
    et_instant at;
    int64_t frame;
    double time;
    float aspect;
    bool cut; /* it begins a shot */
    ET_ARRAY(et_mark) marks;
} et_scene;

void et_scene_free(et_scene *scene);

/* The mark of a trail, or NULL. */
et_mark *et_scene_mark(const et_scene *scene, int64_t trail);
void et_scene_erase(et_scene *scene, et_mark *mark);

/* Consecutive scenes. It starts zeroed. */
typedef struct et_timeline {
    ET_ARRAY(et_scene) scenes;
    int gone; /* from the front of the array */
} et_timeline;

void et_timeline_free(et_timeline *timeline);

/* Takes the scene, even if it fails. */
int et_timeline_push(et_timeline *timeline, et_scene *scene);

/* NULL for a scene that has left or not come. Valid until the next push. */
et_scene *et_timeline_at(const et_timeline *timeline, int64_t tick);

/* Hands over the oldest scene if it is at least `delay` seconds older than the newest. */
bool et_timeline_pop(et_timeline *timeline, double delay, et_scene *scene);

#endif
