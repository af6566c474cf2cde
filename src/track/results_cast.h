/* The cast of a job: its sources, its people, and who each track is. Outputs are written from
 * it. It belongs to one thread at a time. */
#ifndef ET_TRACK_RESULTS_CAST_H
#define ET_TRACK_RESULTS_CAST_H

#include "track/results.h"
#include "track/roster.h"

typedef struct et_member {
    char *person; /* the name, or "unknown-N" */
    int index;    /* in the cast's people */
    bool named;
    double seconds; /* on screen in videos */
    int photos;
    double chance; /* the lowest of its tracks' labels */
    int best_role; /* the one with the best view */
} et_member;

/* One track, and who it is. */
typedef struct et_role {
    int reel;
    int64_t track;
    int64_t first_frame, last_frame;
    double start, last_time;
    float quality; /* of its best view */
    et_member *member;
    float distance; /* as in et_label */
} et_role;

/* A stretch of one source during which a person is on screen. Brief gaps are closed. */
typedef struct et_range {
    et_member *member;
    int64_t first_frame, last_frame;
    double start, end; /* `end` is that of the last frame */
} et_range;

/* One source, with its share of the cast's roles and ranges. */
typedef struct et_reel {
    et_footage source;
    char *kept;                   /* the saved results that hold it, or NULL for the cast's own */
    int first_role, role_count;   /* by track */
    int first_range, range_count; /* by start */
} et_reel;

/* Starts zeroed but for `own` and `log`. */
typedef struct et_cast {
    et_results *own; /* borrowed; may be NULL */
    const et_log *log;
    ET_ARRAY(et_reel) reels;
    int settled; /* how many of them are */
    ET_ARRAY(et_role) roles;
    ET_ARRAY(et_range) ranges;
    ET_ARRAY(et_member *) people;
    void *by_name;      /* a tsearch tree of the people */
    et_results *opened; /* the saved results that were used last */
    char *opened_path;
} et_cast;

void et_cast_close(et_cast *cast);

/* Whatever labels tracks, such as a roster. */
typedef struct et_labeller {
    int (*meet)(void *opaque, const et_track_list *tracks); /* may be NULL */
    int (*settle)(void *opaque, const et_track_list *tracks);
    void *opaque;
    const char *recipe; /* of the signatures that it understands */
} et_labeller;

/* Appends a reel and lets the labeller meet its tracks. `kept` is as in et_reel. */
int et_cast_add(et_cast *cast, const et_footage *source, const char *kept,
                const et_labeller *labeller);

/* Gives the roles of the reels that have been added their members, and the reels their ranges. */
int et_cast_settle(et_cast *cast, const et_labeller *labeller);

/* Puts the named first, then those who are on screen longest. */
void et_cast_rank(et_cast *cast);

/* The results at `kept`, as in et_reel; valid until the next call with another path. */
int et_cast_results(et_cast *cast, const char *kept, et_results **results);

/* NULL when the reel has no such track. */
const et_role *et_cast_role(const et_cast *cast, const et_reel *reel, int64_t track);

/* As et_results_portrait. */
int et_cast_portrait(et_cast *cast, const et_role *role, int rank, et_bytes *jpeg);

static inline const char *et_member_name(const et_member *member)
{
    return member->named ? member->person : NULL;
}

/* How long one frame of the source lasts. */
static inline double et_footage_tick(const et_footage *source)
{
    return 1 / (source->facts.rate > 0 ? source->facts.rate : 25);
}

/* The time at which its last frame ends. */
static inline double et_footage_finish(const et_footage *source)
{
    return source->last_time + et_footage_tick(source);
}

#endif
