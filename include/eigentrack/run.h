/* Whole jobs: analyse inputs, settle who is who, and write the outputs. */
#ifndef EIGENTRACK_RUN_H
#define EIGENTRACK_RUN_H

#include <eigentrack/context.h>
#include <eigentrack/live.h>

typedef struct et_progress {
    const char *output; /* the video that is being written; NULL during the analysis */
    double share;       /* of that task, 0 to 1; NaN when its length is unknown */
    int64_t frames;     /* that it has done */
} et_progress;

typedef struct et_presence {
    const char *person; /* the name, or "unknown-N" */
    bool named;
    double seconds; /* on screen in videos */
    int photos;     /* that show the person */
} et_presence;

typedef struct et_summary {
    const et_presence *people; /* the named first, then by time on screen */
    int people_count;
    int sources;
    int64_t frames;
} et_summary;

/* Zeroed is the default of every field. */
typedef struct et_job {
    et_strings inputs; /* files, folders of them, or "-" for standard input */
    /* Paths, whose extensions pick their formats, or FORMAT:PATH. The path "-" is standard
     * output. With none, JSON Lines go there. */
    et_strings outputs;
    const char *format;       /* for the outputs that name none, in place of their extensions */
    const char *faces_folder; /* gets each person's best portraits, as PERSON/face-N.jpg */
    bool overwrite;           /* outputs that exist; never an input or the gallery */
    double start, end;        /* of each input, in seconds; an `end` of 0 is its end */
    const char *corrections;  /* a CSV file whose rows replace the analysis */
    et_source_settings source;
    et_live_settings live;
    const et_region *ignored;
    int ignored_count;
    et_stop stop; /* what was analysed until then is still written */
    /* Either may be NULL. They are called from any thread, one call at a time. */
    void (*on_progress)(void *opaque, const et_progress *progress);
    void (*on_summary)(void *opaque, const et_summary *summary);
    void *opaque;
} et_job;

/* The outputs are checked before any work, and each file appears whole or not at all. A bad
 * input does not stop the others; the first failure is returned at the end. */
ET_API int et_run(et_context *context, const et_job *job);

/* The same for inputs that are kept results. They are matched against the context's gallery,
 * and nothing is decoded unless a video is to be written. */
ET_API int et_export(et_context *context, const et_job *job);

typedef enum et_cover {
    ET_COVER_BLUR,   /* a smooth blend of nine averages */
    ET_COVER_MOSAIC, /* sixteen averages as tiles */
    ET_COVER_BOX,    /* solid black */
} et_cover;

/* Zeroed, it blurs every face. At most one of the two lists may hold names. */
typedef struct et_redaction {
    et_strings keep; /* show these people, where their name is sure */
    et_strings only; /* hide these people, and whoever might be one of them */
    et_cover cover;
} et_redaction;

/* Like et_run on one input, with a closer look for faces, which videos and photos hide. */
ET_API int et_redact(et_context *context, const et_job *job, const et_redaction *redaction);

#endif
