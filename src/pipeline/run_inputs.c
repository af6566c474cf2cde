/* Analyses a job's inputs side by side, and settles them in their order. */
#include "base/log.h"
#include "base/spool.h"
#include "base/workers.h"
#include "pipeline/analysis.h"
#include "pipeline/context.h"
#include "pipeline/run.h"
#include "track/results_frames.h"
#include "video/writer.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FRAMES_PER_REPORT = 16 };

typedef struct batch {
    et_running *run;
    struct input *inputs;
    double bytes;         /* of them all */
    atomic_int abandon;   /* the failure that ends the job, if any */
    pthread_mutex_t lock; /* protects the two sums, and calls to on_progress */
    double inputs_done;
    int64_t frames_done;
} batch;

typedef struct input {
    batch *batch;
    et_footage source;
    et_recorder recorder;
    char *path;
    double share_reported;
    int64_t frames_reported;
} input;

static bool should_stop(void *opaque)
{
    batch *b = opaque;
    return b->abandon || et_stop_requested(&b->run->job->stop);
}

/* Unlike an input that cannot be read, a failure to keep or write what was found is the end. */
static int vital(batch *b, int status)
{
    if (status)
        atomic_compare_exchange_strong(&b->abandon, &(int){ET_OK}, status);
    return status;
}

static double share_done(const et_footage *source)
{
    const double duration = source->facts.duration;
    const double end =
        source->end > 0 && (duration <= 0 || source->end < duration) ? source->end : duration;
    return end > source->start
               ? fmin((source->last_time - source->start) / (end - source->start), 1)
               : NAN;
}

static void report(input *in, double share)
{
    batch *b = in->batch;
    const et_job *job = b->run->job;
    const int count = b->run->inputs.count;
    if (!job->on_progress)
        return;
    pthread_mutex_lock(&b->lock);
    if (!isnan(share)) {
        b->inputs_done += share - in->share_reported;
        in->share_reported = share;
    }
    b->frames_done += in->source.frames - in->frames_reported;
    in->frames_reported = in->source.frames;
    job->on_progress(job->opaque, &(et_progress){NULL, count > 1 ? b->inputs_done / count : share,
                                                 b->frames_done});
    pthread_mutex_unlock(&b->lock);
}

static int on_answer(void *opaque, const et_answer *answer)
{
    input *in = opaque;
    batch *b = in->batch;
    int status = et_recorder_add(&in->recorder, answer);
    if (!status && b->run->direct)
        status =
            et_running_streamed(b->run, et_sink_frame(b->run->streamed, in->source.name, answer));
    if (in->source.frames % FRAMES_PER_REPORT == 0)
        report(in, share_done(&in->source));
    return vital(b, status);
}

static int on_appearance(void *opaque, const et_appearance *appearance)
{
    input *in = opaque;
    const et_running *run = in->batch->run;
    const bool views = run->outputs.traits & ET_VIEWS || run->job->faces_folder;
    return vital(in->batch, et_results_add_track(run->cast.own, in->source.id, appearance, views));
}

/* An input that is not a file is spooled if it must be read twice. */
static int locate(input *in, const char *name)
{
    et_running *run = in->batch->run;
    struct stat facts;
    if (strcmp(name, "-") != 0 && !stat(name, &facts) && S_ISREG(facts.st_mode))
        in->path = realpath(name, NULL);
    in->source.path = in->path ? in->path : "";
    if (in->path || !(run->outputs.traits & ET_PIXELS))
        return ET_OK;
    return et_spool_open(&run->spool, NULL, NULL, run->log);
}

static int check_medium(const et_running *run, const char *name, const et_input_facts *facts)
{
    for (int i = 0; !facts->still && i < run->outputs.count; i++) {
        const et_sink *sink = &run->outputs.sinks[i];
        if (et_writer_medium(sink->container) == ET_MEDIUM_PHOTO)
            return et_fail(run->log, ET_ERR_ARGUMENT, "%s: holds one picture, and %s is a video",
                           sink->path, name);
    }
    return ET_OK;
}

static et_purpose purpose_of(const et_running *run)
{
    const et_redaction *r = run->redaction;
    const bool video_alone =
        run->outputs.count == 1 && run->outputs.traits & ET_PIXELS && !run->job->faces_folder;
    if (r && !r->keep.count && !r->only.count && video_alone)
        return ET_FOR_BOXES;
    return run->direct ? ET_FOR_ANSWERS : ET_FOR_RESULTS;
}

static int examine(input *in, et_reader *reader, int threads)
{
    et_running *run = in->batch->run;
    et_analysis analysis = {
        .purpose = purpose_of(run),
        .threads = threads,
        .on_answer = on_answer,
        .on_appearance = on_appearance,
        .opaque = in,
    };
    et_stream_settings_default(&analysis.stream);
    analysis.stream.thorough = run->redaction;
    if (et_running_ignore(run, (int)(in - in->batch->inputs), &analysis.stream))
        return ET_ERR_MEMORY;
    in->source.facts = *et_reader_facts(reader);
    in->recorder = (et_recorder){
        .results = run->cast.own,
        .source = &in->source,
        .count_only = run->direct && run->outputs.count == 1,
    };
    const et_job *job = run->job;
    const int status = job->corrections
                           ? et_script_play(&run->script, reader, &analysis, job->end == 0)
                           : et_analyse(run->context, reader, &analysis);
    free((et_box *)analysis.stream.ignored);
    vital(in->batch, run->script.failure);
    in->source.whole = !status;
    vital(in->batch, et_recorder_finish(&in->recorder));
    if (!status && !in->source.frames)
        return et_fail(run->log, ET_ERR_NOT_FOUND, "%s: has no frames from %g s on%s",
                       in->source.name, job->start,
                       job->end > 0 ? " and before the end given" : "");
    return status;
}

static double size_of(const char *name)
{
    struct stat facts;
    return stat(name, &facts) ? 0 : (double)facts.st_size;
}

static int work(void *opaque, int index)
{
    batch *b = opaque;
    const et_running *run = b->run;
    const et_job *job = run->job;
    const char *name = run->inputs.items[index];
    input *in = &b->inputs[index];
    *in = (input){.batch = b,
                  .source = {.id = index + 1,
                             .name = et_input_label(name),
                             .recipe = run->labeller.recipe,
                             .start = job->start,
                             .end = job->end}};
    int status = in->source.name ? locate(in, name) : ET_ERR_MEMORY;
    const int threads =
        et_context_share(run->context, run->inputs.count, size_of(name) / fmax(b->bytes, 1));
    const et_reader_settings settings = {
        .input = name,
        .start = job->start,
        .end = job->end,
        .threads = et_context_decoders(run->context, threads),
        .may_skip = !run->redaction,
        .spool = run->spool,
        .source = job->source,
        .stop = {should_stop, b},
        .log = *run->log,
    };
    et_reader *reader = NULL;
    if (!status)
        status = et_reader_open(&reader, &settings);
    if (!status)
        status = check_medium(run, in->source.name, et_reader_facts(reader));
    if (!status)
        status = examine(in, reader, threads);
    et_reader_close(&reader);
    report(in, 1);
    return status;
}

/* After these an analysis has not wound up its tracks. */
static bool broke_off(int status)
{
    return status == ET_ERR_MEMORY || status == ET_ERR_MODELS;
}

static int finish(void *opaque, int index, int status)
{
    batch *b = opaque;
    const input *in = &b->inputs[index];
    if (b->abandon)
        return b->abandon;
    if (broke_off(status))
        return vital(b, status);
    et_running_note(b->run, status);
    if (status == ET_ERR_LIMIT || (status && !in->source.frames))
        return ET_OK; /* it is left out, and the others go on */
    return vital(b, et_running_add(b->run, &in->source, NULL));
}

static void release(void *opaque, int index)
{
    const batch *b = opaque;
    free((char *)b->inputs[index].source.name);
    free(b->inputs[index].path);
}

int et_running_analyse(et_running *run)
{
    run->direct = run->streamed && run->inputs.count == 1 && !run->redaction;
    batch b = {
        .run = run,
        .inputs = calloc((size_t)run->inputs.count + 1, sizeof *b.inputs),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    ET_EACH (name, &run->inputs)
        b.bytes += size_of(*name);
    int status = b.inputs ? et_results_create(&run->cast.own, run->log) : ET_ERR_MEMORY;
    if (!status)
        status = et_jobs_run(&(et_jobs){
            .count = run->inputs.count,
            .threads = et_context_threads(run->context),
            .work = work,
            .finish = finish,
            .release = release,
            .opaque = &b,
            .stop = {should_stop, &b},
        });
    free(b.inputs);
    return status;
}
