/* A track is one unbroken appearance of one person: a trail, or the part of it between two splits.
 *
 * Describing a crop costs more than decoding ten frames, so glimpses wait, and a review describes
 * only those that would tell something: who this is, or whether it still is the same person. */
#ifndef ET_TRACK_TRACK_H
#define ET_TRACK_TRACK_H

#include "track/parts.h"
#include "track/timeline.h"

enum { ET_TRACK_WINDOW = 12 }; /* crops in the sliding window */

typedef ET_ARRAY(et_glimpse *) et_glimpses;

/* What a stream's tracks share. */
typedef struct et_policy {
    const et_parts *parts;
    bool live, thorough;
    bool anonymous; /* nobody asks who, so nothing is described */
    int album_size;
} et_policy;

typedef struct et_track {
    int64_t trail;
    et_glimpses waiting, album; /* best first */

    et_window *features, *looks; /* of the crops that were described, and their patches */
    et_support crops[ET_TRACK_WINDOW];
    int described;
    float best_quality;
    et_signature *recent, *strongest; /* the window now, and at its most evidence; may be one */
    et_match match;                   /* of the strongest */
    int generation;                   /* of the matcher, when it made the match */

    int64_t verified;       /* the tick of the latest crop that was described */
    int64_t first_verified; /* and of the earliest */
    double described_at;    /* the clock then */
    et_doubt doubt;         /* unresolved, since */
    int64_t doubt_tick;
    double review_at;
} et_track;

int et_track_init(et_track *track, int64_t trail, const et_policy *policy);
void et_track_free(et_track *track);

/* Takes the glimpse, even if it fails. */
int et_track_offer(et_track *track, et_glimpse **glimpse);

/* Describes what is worth it. If a glimpse shows someone else, *stray is its tick and the glimpses
 * stay waiting, for et_track_hand_over; else it is -1. */
int et_track_review(et_track *track, const et_policy *policy, double clock, int64_t *stray);

/* Drops the waiting glimpses. */
void et_track_discard(et_track *track);

/* Ends a track before `tick`, and hands the glimpses from there on to another. */
int et_track_hand_over(et_track *track, const et_policy *policy, et_track *heir, int64_t tick);

/* Describes the mirror image of a track's only crop, where that might settle its name. */
int et_track_conclude(et_track *track, const et_policy *policy);

/* Matches the track again if the gallery has changed. */
void et_track_rematch(et_track *track, const et_policy *policy);

#endif
