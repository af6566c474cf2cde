/* A trail follows one face from step to step, forwards or backwards in time, and writes its marks
 * into the timeline. It knows where the face is, never who. */
#ifndef ET_TRACK_TRAIL_H
#define ET_TRACK_TRAIL_H

#include <eigentrack/stream.h>

#include "face/detector.h"
#include "track/thumbnail.h"
#include "track/timeline.h"

/* A frame that is looked at. */
typedef struct et_step {
    et_instant at;
    et_picture picture;
    et_thumbnail thumbnail;
} et_step;

typedef ET_ARRAY(et_step) et_steps;

/* What a stream's trails share. */
typedef struct et_ground {
    et_detector *detector;
    et_timeline timeline;
    et_stream_settings settings;
    bool precise; /* take extra care over each crop, as a photo deserves */
} et_ground;

typedef enum et_hold {
    ET_LOST,
    ET_HELD,     /* by its pixels alone, where the detector sees no face */
    ET_FOLLOWED, /* by its pixels, which have hardly changed since the detector saw it */
    ET_DETECTED,
} et_hold;

/* Where a trail thinks its face is in a step. */
typedef struct et_fix {
    et_hold hold;
    et_detection face; /* only its box, unless detected */
    float similarity;  /* of its pixels to the trail's */
    et_doubt doubt;
} et_fix;

typedef struct et_waypoint {
    et_instant at;
    et_box box;
} et_waypoint;

typedef struct et_trail {
    int64_t id;
    et_fix fix;
    et_waypoint latest, held; /* the last step, and the last in which it was not lost */
    et_instant seen;          /* the last in which it was followed or detected */
    double detected, looked;  /* when the detector last found it, and last tried */
    et_box detected_box;
    bool clipped;   /* by the border, at that detection */
    double history; /* for how long it was clearly a face */
    et_point velocity;
    float usual_change; /* of its surroundings from step to step; NAN at first */
    float confidence;
    et_patch patch;
    et_window *looks; /* the patches of recent detections */
    et_doubt owed;    /* to be raised at the next detection */
    double offered;   /* when the present round of glimpses began */
    float offered_quality;
} et_trail;

/* Starts a trail at a detection, for et_trail_advance to take as its first step. */
int et_trail_open(et_trail *trail, int64_t id, const et_step *step, const et_detection *face);

/* Takes back the guesses after the face was last seen. A brief hold stands if the shot ended. */
void et_trail_close(et_trail *trail, et_ground *ground, bool interrupted);

/* Sets trail->fix for the next step. The caller may overrule it. */
int et_trail_locate(et_trail *trail, const et_ground *ground, const et_step *step);

/* Accepts trail->fix, and marks the frames since the step before. */
int et_trail_advance(et_trail *trail, et_ground *ground, const et_step *step);

/* Whether the face has been gone for too long. */
bool et_trail_is_cold(const et_trail *trail, const et_ground *ground);

#endif
