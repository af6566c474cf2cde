/* The second half of a stream: turns scenes into answers, which say who the faces are.
 *
 * It splits trails into tracks of one person each. Nothing flows back to the follower, so the two
 * may run on different threads with the same result. */
#ifndef ET_TRACK_NAMER_H
#define ET_TRACK_NAMER_H

#include <eigentrack/stream.h>

#include "track/parts.h"
#include "track/timeline.h"

typedef enum et_purpose {
    ET_FOR_ANSWERS,   /* the answers carry the names that are known by then */
    ET_FOR_RESULTS,   /* they carry no person, name or distance: a roster settles those later */
    ET_FOR_ENROLMENT, /* nor do they here, and appearances have more views */
    ET_FOR_BOXES,     /* only where the faces are: the appearances' signatures are empty */
} et_purpose;

typedef struct et_namer_settings {
    et_purpose purpose;
    bool live, thorough;
    /* Called from et_namer_receive, after the last answer that holds the track. May be NULL. */
    int (*on_appearance)(void *opaque, const et_appearance *appearance);
    void *opaque;
} et_namer_settings;

typedef struct et_namer et_namer;

int et_namer_open(et_namer **namer, const et_parts *parts, const et_namer_settings *settings);
void et_namer_close(et_namer **namer);

/* Takes the scene, even if it fails. */
int et_namer_send(et_namer *namer, et_scene *scene);
int et_namer_flush(et_namer *namer);

/* As et_stream_receive. */
int et_namer_receive(et_namer *namer, et_answer *answer);

#endif
