/* Runs one input through a stream. Any number of threads may do so with one context. */
#ifndef ET_PIPELINE_ANALYSIS_H
#define ET_PIPELINE_ANALYSIS_H

#include <eigentrack/stream.h>

#include "track/namer.h"
#include "video/reader.h"

typedef struct et_analysis {
    et_purpose purpose;
    et_stream_settings stream;
    int threads; /* 1 does everything on the caller's thread */
    /* Called on the caller's thread; each may be NULL. An error ends the analysis with it. */
    int (*on_answer)(void *opaque, const et_answer *answer);
    /* Of a live stream only: a frame has been read, and its analysis begins. */
    void (*on_arrival)(void *opaque);
    /* Of a live stream only: lends the frame along with its answer, after on_answer. */
    int (*on_frame)(void *opaque, const et_frame *frame, const et_answer *answer);
    /* Comes after the last answer that holds the track. */
    int (*on_appearance)(void *opaque, const et_appearance *appearance);
    void *opaque;
} et_analysis;

/* Reads the input to its end. If the reader fails or is stopped, what it gave until then is
 * still answered in full, and its status is returned. */
int et_analyse(et_context *context, et_reader *reader, const et_analysis *analysis);

#endif
