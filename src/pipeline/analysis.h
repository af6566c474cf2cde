/* Runs one input through a stream. Any number of threads may do so with one context. */
#ifndef ET_PIPELINE_ANALYSIS_H
#define ET_PIPELINE_ANALYSIS_H

#include <eigentrack/stream.h>

#include "track/appearance.h"
#include "video/reader.h"

typedef enum et_purpose {
    ET_FOR_ANSWERS,   /* the answers carry the names that are known by then */
    ET_FOR_RESULTS,   /* they carry no person, name or distance: a roster settles those later */
    ET_FOR_ENROLMENT, /* nor do they here; appearances have more views, and may lack a signature */
} et_purpose;

typedef struct et_analysis {
    et_purpose purpose;
    et_stream_settings stream;
    int threads; /* 1 does everything on the caller's thread */
    /* Called on the caller's thread; either may be NULL. An error ends the analysis with it. */
    int (*on_answer)(void *opaque, const et_answer *answer);
    /* Comes after the last answer that holds the track. */
    int (*on_appearance)(void *opaque, const et_appearance *appearance);
    void *opaque;
} et_analysis;

/* Reads the input to its end. If the reader fails or is stopped, what it gave until then is
 * still answered in full, and its status is returned. */
int et_analyse(et_context *context, et_reader *reader, const et_analysis *analysis);

#endif
