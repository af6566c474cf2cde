/* Turns the answers of one source into comings and goings. A visit outlasts a track: someone who
 * looks away for a moment neither leaves nor is announced again. */
#ifndef ET_PIPELINE_LIVE_VISITS_H
#define ET_PIPELINE_LIVE_VISITS_H

#include "base/util.h"
#include "output/events.h"

typedef struct et_visit {
    et_face face; /* as last seen, but for its strings */
    char person[ET_MAX_NAME + 1];
    bool named, announced;
    double since;
    int64_t frame; /* in which it was last seen */
    double time;
} et_visit;

/* Starts zeroed but for `tell`, which completes the event and whose error is passed on. */
typedef struct et_visits {
    int (*tell)(void *opaque, et_event *event);
    void *opaque;
    ET_ARRAY(et_visit) open;
} et_visits;

int et_visits_update(et_visits *visits, const et_answer *answer);

/* Everyone leaves, and the memory is freed. More answers may follow. */
int et_visits_end(et_visits *visits);

#endif
