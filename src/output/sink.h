/* A sink is one output: a format and the file that it goes to. */
#ifndef ET_OUTPUT_SINK_H
#define ET_OUTPUT_SINK_H

#include <eigentrack/run.h>

#include "base/atomic.h"
#include "track/results_cast.h"

#include <locale.h>
#include <stdio.h>

typedef struct et_sink et_sink;

enum et_format_trait {
    ET_ONE_SOURCE = 1, /* it describes a single input */
    ET_VIEWS = 2,      /* it needs the tracks' crops or portraits */
    ET_PRIVATE = 4,    /* the file is for its owner alone */
    ET_PIXELS = 8,     /* it reads the input a second time */
};

/* A format has either `frame`, and can then be streamed, or `write`. The caller notices when
 * writing to the sink's stream fails. */
typedef struct et_format {
    const char *name;
    const char *endings; /* of its files' names, separated by spaces */
    unsigned traits;
    void (*begin)(et_sink *sink); /* may be NULL */
    void (*frame)(et_sink *sink, const char *source, const et_answer *answer);
    int (*write)(et_sink *sink, et_cast *cast);
} et_format;

struct et_sink {
    const et_job *job;
    const et_redaction *redaction; /* with normalised names; NULL unless the job is one */
    const et_log *log;
    int threads; /* for encoding video */
    int spool;   /* if above 0, the copy of an input that was a pipe */
    /* Set by et_sink_choose. */
    const et_format *format;
    const char *path;   /* "-" for standard output */
    char container[16]; /* of a video or photo: an extension without its dot */
    /* The rest is the sink's own. */
    locale_t c_locale;   /* in which formats write, so that a point is a point */
    const et_cast *cast; /* that is being written, if any */
    et_atomic file;
    FILE *stream;
    double flushed; /* when the stream last was */
    bool live;
    int status; /* its first failure, after which it takes nothing more */
};

/* Picks the format and path for one of the job's outputs. The sink is zeroed but for its first
 * three fields. */
int et_sink_choose(et_sink *sink, const char *output);

static inline bool et_sink_is_stdout(const et_sink *sink)
{
    return sink->path[0] == '-' && !sink->path[1];
}

/* Makes sure that the file can be written. Close the sink whatever this returns. */
int et_sink_open(et_sink *sink);

/* The file gets its name when the sink is finished or, if `live`, now, and is then written frame
 * by frame. */
int et_sink_begin(et_sink *sink, bool live);

/* Streams one answer, if the format has `frame`. Returns ET_END, without a message, when the
 * reader of a pipe has left. */
int et_sink_frame(et_sink *sink, const char *source, const et_answer *answer);

/* Streams the answers of one reel. */
int et_sink_reel(et_sink *sink, et_cast *cast, const et_reel *reel);

/* Writes everything at once, in any format. */
int et_sink_write(et_sink *sink, et_cast *cast);

/* Logs that writing failed, with the cause in errno, and returns the status. */
int et_sink_fail(const et_sink *sink);

int et_sink_finish(et_sink *sink);

/* A file that was not finished, and is not live, leaves no trace. */
void et_sink_close(et_sink *sink);

#endif
