/* Where the sources of a live job report. Any of their threads may call these. */
#ifndef ET_PIPELINE_LIVE_OUTPUTS_H
#define ET_PIPELINE_LIVE_OUTPUTS_H

#include "output/annotate.h"
#include "output/events.h"
#include "pipeline/run.h"

#include <pthread.h>

typedef struct et_live_outputs {
    et_running *run;
    et_stop stop;
    pthread_mutex_t lock; /* guards the run's sinks and all that follows */
    bool begun;           /* files get their names only when there is something to write */
    et_writer **writers;  /* for each sink; NULL but for video */
    et_annotator *annotator;
    const et_answer *answer; /* being drawn */
} et_live_outputs;

/* Close them whatever this returns; that completes the videos. */
int et_live_outputs_open(et_live_outputs *outputs, et_running *run, et_stop stop);
int et_live_outputs_close(et_live_outputs *outputs);

/* Both return ET_END when the reader of a pipe has left. `rate` is the source's. */
int et_live_put_frame(et_live_outputs *outputs, const char *source, const et_frame *frame,
                      const et_answer *answer, double rate);
int et_live_put_event(et_live_outputs *outputs, const et_event *event);

/* The same news, without waiting for the next write. */
bool et_live_pipe_closed(const et_live_outputs *outputs);

/* Saves the frame in the job's folder of snapshots. The caller frees the path. */
int et_live_snapshot(const et_running *run, const et_frame *frame, int source, struct timespec at,
                     char **path);

#endif
