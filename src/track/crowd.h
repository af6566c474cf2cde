/* The trails of one stream: when they begin, how they share the picture, and when they end. */
#ifndef ET_TRACK_CROWD_H
#define ET_TRACK_CROWD_H

#include "track/trail.h"

/* It starts zeroed, but for its ground, log and source. */
typedef struct et_crowd {
    et_ground ground;
    et_log log;
    const char *source; /* for messages */
    ET_ARRAY(et_trail) trails;
    int64_t last_id;
    et_thumbnail before; /* of the last step */
} et_crowd;

void et_crowd_free(et_crowd *crowd);

/* Moves every trail on to the step. Across a jump, only a face that stayed as it was goes on, and
 * one that took its place is added to `found`. A jump of a face's surroundings counts too, except
 * that in a file a trail that sees no face there goes on, in doubt. */
int et_crowd_follow(et_crowd *crowd, const et_step *step, bool jump, et_detections *found);

/* Checks what a sweep of the same step found, starts a trail for each new face, and follows that
 * back through the past steps to where it came in. */
int et_crowd_admit(et_crowd *crowd, const et_step *step, const et_detections *found,
                   const et_steps *past);

/* After a step: doubts each face whose surroundings are dissolving, until they are at rest. */
void et_crowd_watch_dissolves(et_crowd *crowd, const et_cut_finder *cuts);

/* Ends every trail. */
void et_crowd_disperse(et_crowd *crowd);

#endif
