#include "pipeline/live.h"

#include "base/log.h"
#include "output/formats.h"
#include "pipeline/context.h"
#include "pipeline/live_source.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_SOURCES = 256 };

/* Seconds. */
#define PIPE_CHECK 0.25
#define GALLERY_CHECK 1.0
#define GALLERY_RETRY 10.0 /* after a failure, which is logged each time */

typedef struct live {
    et_running *run;
    et_live_outputs outputs;
    atomic_bool ending;
    atomic_int watching; /* sources */
} live;

typedef struct source {
    live *live;
    int index;
    pthread_t thread;
    int status;
} source;

static int check_outputs(const et_running *run, bool events)
{
    const et_job *job = run->job;
    for (int i = 0; i < run->outputs.count; i++) {
        const et_sink *sink = &run->outputs.sinks[i];
        const bool video = sink->format == &et_format_video &&
                           et_writer_medium(sink->container) == ET_MEDIUM_VIDEO;
        if (!sink->format->frame && sink->format != &et_format_events && !video)
            return et_fail(run->log, ET_ERR_ARGUMENT,
                           "%s: needs the whole input; a live one can go to jsonl, csv, events or "
                           "a video",
                           sink->path);
    }
    if (job->faces_folder || job->corrections || job->start > 0)
        return et_fail(run->log, ET_ERR_ARGUMENT,
                       "saving faces, corrections and a start time need a recorded input");
    if (job->live.snapshots && !events)
        return et_fail(run->log, ET_ERR_ARGUMENT, "snapshots need an output of events");
    return ET_OK;
}

int et_live_check(et_running *run)
{
    const et_job *job = run->job;
    bool events = false;
    for (int i = 0; i < run->outputs.count; i++)
        events |= run->outputs.sinks[i].format == &et_format_events;
    run->live = events || job->live.forced || job->live.snapshots;
    for (int i = 0; i < job->inputs.count; i++)
        run->live |= et_input_is_live(job->inputs.items[i]);
    for (int i = 0; i < job->ignored_count; i++)
        if (job->ignored[i].input > run->inputs.count)
            return et_fail(run->log, ET_ERR_ARGUMENT, "there is no input %d to ignore a region of",
                           job->ignored[i].input);
    if (!run->live)
        return ET_OK;
    if (!run->may_be_live)
        return et_fail(run->log, ET_ERR_ARGUMENT,
                       "only tracking takes live inputs and gives events");
    if (run->inputs.count > MOST_SOURCES)
        return et_fail(run->log, ET_ERR_LIMIT, "%d live inputs are more than the limit of %d",
                       run->inputs.count, MOST_SOURCES);
    return check_outputs(run, events);
}

static bool must_stop(void *opaque)
{
    live *l = opaque;
    return l->ending || et_stop_requested(&l->run->job->stop);
}

static bool is_over(void *opaque)
{
    live *l = opaque;
    return !l->watching || must_stop(l);
}

static void *watch(void *opaque)
{
    source *s = opaque;
    int fatal;
    s->status = et_live_watch(&s->live->outputs, s->index, &fatal);
    if (fatal) {
        s->status = fatal == ET_ERR_STOPPED ? ET_OK : fatal;
        s->live->ending = true;
    }
    s->live->watching--;
    return NULL;
}

static void supervise(live *l)
{
    double next_look = et_now() + GALLERY_CHECK;
    while (et_live_pause(&(et_stop){is_over, l}, PIPE_CHECK) && !et_live_pipe_closed(&l->outputs))
        if (et_now() >= next_look)
            next_look =
                et_now() + (et_context_refresh(l->run->context) ? GALLERY_RETRY : GALLERY_CHECK);
    l->ending = true;
}

static int watch_all(live *l)
{
    const int count = l->run->inputs.count;
    source *sources = calloc((size_t)count + 1, sizeof *sources);
    if (!sources)
        return ET_ERR_MEMORY;
    l->watching = count;
    int started = 0;
    for (; started < count; started++) {
        sources[started] = (source){.live = l, .index = started};
        if (pthread_create(&sources[started].thread, NULL, watch, &sources[started]))
            break;
    }
    if (started < count)
        l->ending = true;
    supervise(l);
    for (int i = 0; i < started; i++) {
        pthread_join(sources[i].thread, NULL);
        et_running_note(l->run, sources[i].status);
    }
    free(sources);
    return started < count ? ET_ERR_MEMORY : ET_OK;
}

int et_live_run(et_running *run)
{
    live l = {.run = run};
    int status = et_live_outputs_open(&l.outputs, run, (et_stop){must_stop, &l});
    if (!status) {
        /* Before any source is opened, or its first frames would wait and be dropped. */
        const et_parts *parts = et_context_parts(run->context);
        et_parts_prepare(parts, run->inputs.count);
        status = watch_all(&l);
    }
    const int closing = et_live_outputs_close(&l.outputs);
    return status ? status : closing;
}
