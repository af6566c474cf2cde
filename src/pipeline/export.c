/* Jobs whose inputs are kept results. */
#include "base/log.h"
#include "pipeline/run.h"

typedef struct archive {
    et_running *run;
    const char *path;
    int64_t frames; /* in all so far */
} archive;

static int add_source(void *opaque, const et_footage *source)
{
    archive *a = opaque;
    if (!source->whole)
        et_say(a->run->log, ET_LOG_WARNING, "%s: %s was analysed only in part", a->path,
               source->name);
    a->frames += source->frames;
    if (et_stop_requested(&a->run->job->stop))
        return ET_ERR_STOPPED;
    const int status = et_outputs_spare(&a->run->outputs, source->path, "an input");
    return status ? status : et_running_add(a->run, source, a->path);
}

static int merge(et_running *run)
{
    const et_job *job = run->job;
    archive a = {.run = run};
    int status = ET_OK;
    for (int i = 0; !status && i < run->inputs.count; i++) {
        et_results *results;
        a.path = run->inputs.items[i];
        const int opened = et_cast_results(&run->cast, a.path, &results);
        et_running_note(run, opened);
        if (!opened)
            status = et_results_sources(results, add_source, &a);
        if (job->on_progress)
            job->on_progress(job->opaque,
                             &(et_progress){NULL, (i + 1.0) / run->inputs.count, a.frames});
    }
    return status;
}

int et_export(et_context *context, const et_job *job)
{
    et_running run = {.context = context, .job = job};
    int status = et_running_begin(&run);
    if (!status && (job->start > 0 || job->end > 0 || job->corrections))
        status = et_fail(run.log, ET_ERR_ARGUMENT, "kept results are exported as they are");
    return et_running_end(&run, status ? status : merge(&run));
}
