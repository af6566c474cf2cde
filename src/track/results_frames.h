/* Records the frames of one source in the results, and plays them back with their names.
 *
 * A chunk holds whole frames, one after another, little-endian and unpadded:
 *
 *     frame   int64 number, float64 time, uint16 count of the faces that follow, uint16 cut
 *     face    int64 track, float32 x, y, w, h, float32 confidence, uint8 guessed
 */
#ifndef ET_TRACK_RESULTS_FRAMES_H
#define ET_TRACK_RESULTS_FRAMES_H

#include "track/results_cast.h"

/* Starts zeroed but for the first three fields. It keeps the source's counts and times. */
typedef struct et_recorder {
    et_results *results;
    et_footage *source;
    bool count_only; /* nobody will play the frames back */
    et_bytes chunk;
    int chunks;
} et_recorder;

int et_recorder_add(et_recorder *recorder, const et_answer *answer);

/* Stores the source and the rest of its frames, and frees what the recorder holds. */
int et_recorder_finish(et_recorder *recorder);

/* Starts zeroed but for `cast` and `reel`. */
typedef struct et_replay {
    et_cast *cast;
    const et_reel *reel;
    et_bytes chunk;
    int chunks, offset;
    int64_t frames; /* so far */
    ET_ARRAY(et_face) faces;
} et_replay;

/* The next frame, valid until the next call. Returns ET_END after the last. */
int et_replay_next(et_replay *replay, et_answer *answer);
void et_replay_free(et_replay *replay);

/* Visits every frame of a reel. An error ends the visit with it. */
int et_replay_all(et_cast *cast, const et_reel *reel,
                  int (*visit)(void *opaque, const et_reel *reel, const et_answer *answer),
                  void *opaque);

#endif
