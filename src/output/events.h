/* What happens at a live source, as one JSON line each. */
#ifndef ET_OUTPUT_EVENTS_H
#define ET_OUTPUT_EVENTS_H

#include "output/sink.h"

#include <time.h>

typedef enum et_event_kind {
    ET_EVENT_APPEAR,
    ET_EVENT_NAMED,
    ET_EVENT_LEAVE,
    ET_EVENT_LOST,
    ET_EVENT_BACK,
} et_event_kind;

typedef struct et_event {
    et_event_kind kind;
    struct timespec at; /* on the wall clock */
    const char *source;
    /* Of the first three kinds. */
    int64_t frame;
    double time;
    const et_face *face;
    const char *was;      /* the unknown-N under which someone who is named had appeared, or NULL */
    const char *snapshot; /* a path, or NULL */
    double seconds;       /* that a visit, or the loss of a source, has lasted */
    const char *reason;   /* for the loss */
} et_event;

/* Such as 2027-01-02T16:44:43.123Z. */
typedef struct et_date {
    char text[40];
} et_date;

et_date et_date_of(struct timespec at);

/* Writes and flushes one event, if the sink is for events. Returns what et_sink_frame would. */
int et_sink_event(et_sink *sink, const et_event *event);

#endif
