/* What et_run, et_export and et_redact share: a job's way from its checks to its outputs. */
#ifndef ET_PIPELINE_RUN_H
#define ET_PIPELINE_RUN_H

#include <eigentrack/run.h>
#include <eigentrack/stream.h>

#include "base/files.h"
#include "output/outputs.h"
#include "pipeline/run_script.h"

/* Starts zeroed but for the first four fields. */
typedef struct et_running {
    et_context *context;
    const et_job *job;
    const et_redaction *redaction; /* NULL unless the job is one */
    bool may_be_live;
    bool live;
    const et_log *log;
    et_outputs outputs;
    et_paths inputs;
    et_cast cast;
    et_labeller labeller;
    et_roster *roster;
    et_script script;  /* if the job has corrections */
    et_sink *streamed; /* the sink that is written as the job goes, or NULL */
    bool direct;       /* it gets the answers of the analysis as they come */
    int spool;         /* if above 0, the copy of an input that is a pipe */
    int failure;       /* the first of those that let the job go on */
} et_running;

/* Checks the job against its inputs, and opens its outputs. */
int et_running_begin(et_running *run);

/* Notes a failure that lets the job go on. */
void et_running_note(et_running *run, int status);

/* Adds a source to the cast, as et_cast_add does. Its tracks are settled at once if all the
 * job does is stream them, and else when all the sources are in. */
int et_running_add(et_running *run, const et_footage *source, const char *kept);

/* What a status from the streamed sink means for the job: a reader that leaves, or a write that a
 * signal interrupts, ends it at once only if there is nothing else to write. */
int et_running_streamed(const et_running *run, int status);

/* Sets the regions that are ignored in one input. The caller frees stream->ignored. */
int et_running_ignore(const et_running *run, int index, et_stream_settings *stream);

/* Analyses the inputs into the cast. */
int et_running_analyse(et_running *run);

/* Writes the outputs, unless `status` is a failure other than ET_ERR_STOPPED, and frees
 * everything. Returns the status of the whole job. */
int et_running_end(et_running *run, int status);

#endif
