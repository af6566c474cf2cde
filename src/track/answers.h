/* The way out of the namer: scenes leave as answers, and finished tracks as appearances. */
#ifndef ET_TRACK_ANSWERS_H
#define ET_TRACK_ANSWERS_H

#include "track/namer.h"
#include "track/track.h"

/* A track, and what has been said about it. */
typedef struct et_subject {
    et_track track;
    int64_t first_tick; /* of its trail, if it is the first track of that */
    bool ended;
    int64_t last_tick; /* once it has ended */
    bool outdated;     /* the track has learnt something since it was last labelled */
    char person[ET_MAX_NAME + 1];
    int generation; /* of the matcher, at that time */
    bool named;
    int stranger;
    bool founded; /* that stranger was new with this track */
    et_appearance appearance;
} et_subject;

/* It starts zeroed, but for its policy and settings. */
typedef struct et_answers {
    const et_policy *policy;
    et_namer_settings settings;
    ET_ARRAY(et_subject *) subjects;
    ET_ARRAY(et_face) faces;
    int64_t last_track;
    int64_t next_tick;
} et_answers;

void et_answers_free(et_answers *answers);

/* Starts a track of the trail. It lives until it has ended and its last answer is out. */
int et_answers_add(et_answers *answers, int64_t trail, et_subject **subject);

/* The answer is valid until the next call on `answers`. */
int et_answers_make(et_answers *answers, const et_scene *scene, et_answer *answer);

/* Reports and frees the tracks whose last answer is out. */
int et_answers_retire(et_answers *answers);

#endif
