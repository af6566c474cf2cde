/* The results of analysing sources: each frame's boxes, and each track's signature and views.
 * They hold no names, which a cast adds. They live in an SQLite file that is temporary unless it
 * is saved. Any number of threads may use them at once, except to copy or save them. */
#ifndef ET_TRACK_RESULTS_H
#define ET_TRACK_RESULTS_H

#include <eigentrack/stream.h>

#include "base/util.h"
#include "track/appearance.h"
#include "video/reader.h"

typedef struct et_results et_results;

typedef struct et_footage {
    int64_t id;         /* within its results */
    const char *name;   /* as it was typed */
    const char *path;   /* absolute; empty for a pipe */
    const char *recipe; /* of its tracks' signatures */
    et_input_facts facts;
    double start, end; /* the part that was asked for */
    bool whole;        /* and was read to its end */
    int64_t frames;    /* that were analysed */
    int64_t last_frame;
    double first_time, last_time;
} et_footage;

/* Whether a frame number and time that were read from a file are ones that we could have written.
 */
static inline bool et_is_moment(int64_t frame, double time)
{
    return frame >= 0 && frame < INT64_C(1) << 48 && time > -1e10 && time < 1e10;
}

int et_results_create(et_results **results, const et_log *log);

/* Opens saved results for reading. */
int et_results_open(et_results **results, const char *path, const et_log *log);
void et_results_close(et_results **results);

/* Writes created results to a descriptor, which messages call `name`. */
int et_results_save(et_results *results, int fd, const char *name);

/* Adds a source of other results, with all that belongs to it. */
int et_results_copy(et_results *results, et_results *from, const et_footage *source);

/* The source is valid during the call. An error ends the visit with it, here and below. */
int et_results_sources(et_results *results, int (*visit)(void *opaque, const et_footage *source),
                       void *opaque);

/* Visits a source's tracks in order. They come with the quality of their best view, but without
 * views or signature. */
int et_results_tracks(et_results *results, int64_t source,
                      int (*visit)(void *opaque, const et_appearance *track, float quality),
                      void *opaque);

typedef ET_ARRAY(uint8_t) et_bytes;

/* These two replace the contents of the array. A portrait is a JPEG file, and empty when the
 * track has no view of that rank; 0 is the best. */
int et_results_signature(et_results *results, int64_t source, int64_t track, et_bytes *signature);
int et_results_portrait(et_results *results, int64_t source, int64_t track, int rank,
                        et_bytes *jpeg);

/* Returns ET_END when the track has no view of that rank. */
int et_results_crop(et_results *results, int64_t source, int64_t track, int rank, et_crop *crop);

/* The frames of a source are stored in chunks, packed as results_frames.h describes.
 * Reading returns ET_END past the last one. */
int et_results_chunk(et_results *results, int64_t source, int index, et_bytes *chunk);
int et_results_add_chunk(et_results *results, int64_t source, int index, const et_bytes *chunk);

/* Without `views`, only what naming needs is stored. */
int et_results_add_track(et_results *results, int64_t source, const et_appearance *track,
                         bool views);
int et_results_add_source(et_results *results, const et_footage *source);

#endif
