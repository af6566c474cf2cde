#include "pipeline/run.h"

#include "base/log.h"
#include "output/faces.h"
#include "output/formats.h"
#include "pipeline/context.h"
#include "pipeline/live.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void et_running_note(et_running *run, int status)
{
    if (!run->failure && status != ET_END)
        run->failure = status;
}

int et_running_ignore(const et_running *run, int index, et_stream_settings *stream)
{
    const et_job *job = run->job;
    et_box *boxes = calloc((size_t)job->ignored_count + 1, sizeof *boxes);
    stream->ignored = boxes;
    for (int i = 0; boxes && i < job->ignored_count; i++)
        if (!job->ignored[i].input || job->ignored[i].input == index + 1)
            boxes[stream->ignored_count++] = job->ignored[i].box;
    return boxes ? ET_OK : ET_ERR_MEMORY;
}

static int check_job(const et_running *run)
{
    const et_job *job = run->job;
    if (job->inputs.count < 1)
        return et_fail(run->log, ET_ERR_ARGUMENT, "there is no input");
    if (!(job->start >= 0) || !(job->end == 0 || job->end > job->start))
        return et_fail(run->log, ET_ERR_ARGUMENT, "the end must come after the start");
    int pipes = 0;
    for (int i = 0; i < job->inputs.count; i++)
        pipes += !strcmp(job->inputs.items[i], "-");
    if (pipes > 1)
        return et_fail(run->log, ET_ERR_ARGUMENT, "standard input can be read only once");
    return ET_OK;
}

static int check_sources(const et_running *run, int count)
{
    for (int i = 0; count > 1 && i < run->outputs.count; i++)
        if (run->outputs.sinks[i].format->traits & ET_ONE_SOURCE)
            return et_fail(run->log, ET_ERR_ARGUMENT, "%s: this format holds one input, not %d",
                           run->outputs.sinks[i].path, count);
    return ET_OK;
}

static int spare_inputs(const et_running *run)
{
    int status = et_outputs_spare(&run->outputs, et_context_gallery(run->context), "the gallery");
    if (!status)
        status = et_outputs_spare(&run->outputs, run->job->corrections, "an input");
    for (int i = 0; !status && i < run->inputs.count; i++)
        status = et_outputs_spare(&run->outputs, run->inputs.items[i], "an input");
    return status;
}

static int settle_by_roster(void *roster, const et_track_list *tracks)
{
    return et_roster_settle(roster, tracks);
}

static int meet_by_roster(void *roster, const et_track_list *tracks)
{
    return et_roster_meet(roster, tracks);
}

static int cast_by_roster(et_running *run)
{
    const int status = et_context_open_roster(run->context, &run->roster);
    run->labeller = (et_labeller){meet_by_roster, settle_by_roster, run->roster,
                                  et_describer_recipe(et_context_describer(run->context))};
    return status;
}

static int cast_by_script(et_running *run)
{
    bool needs_faces = run->job->faces_folder;
    for (int i = 0; i < run->outputs.count; i++)
        needs_faces |= run->outputs.sinks[i].format == &et_format_results;
    if (needs_faces)
        return et_fail(run->log, ET_ERR_ARGUMENT, "corrections hold no faces to save or to keep");
    if (run->inputs.count != 1)
        return et_fail(run->log, ET_ERR_ARGUMENT, "corrections are for one input");
    run->labeller = (et_labeller){NULL, et_script_settle, &run->script, ""};
    return et_script_read(&run->script, run->job->corrections, run->inputs.items[0], run->log);
}

int et_running_begin(et_running *run)
{
    run->log = run->cast.log = et_context_log(run->context);
    int status = check_job(run);
    if (!status)
        status = et_outputs_choose(&run->outputs, run->job, run->redaction, run->log);
    for (int i = 0; !status && i < run->job->inputs.count; i++)
        et_running_note(run, et_paths_add(&run->inputs, run->job->inputs.items[i], run->log));
    if (!status)
        status = check_sources(run, run->inputs.count);
    if (!status)
        status = spare_inputs(run);
    if (status || (status = et_live_check(run)) || run->live)
        return status;
    if (run->job->faces_folder)
        status =
            et_faces_check(run->job->faces_folder, run->job->overwrite, &run->inputs, run->log);
    if (!status)
        status = run->job->corrections ? cast_by_script(run) : cast_by_roster(run);
    if (!status)
        status = et_outputs_open(&run->outputs, false);
    for (int i = 0; !status && i < run->outputs.count; i++) {
        et_sink *sink = &run->outputs.sinks[i];
        if (et_sink_is_stdout(sink) && sink->format->frame)
            run->streamed = sink;
    }
    return status;
}

static bool only_streams(const et_running *run)
{
    return run->streamed && run->outputs.count == 1 && !run->job->faces_folder;
}

int et_running_streamed(const et_running *run, int status)
{
    if (status != ET_END && status != ET_ERR_STOPPED)
        return status;
    return only_streams(run) ? ET_ERR_STOPPED : ET_OK;
}

int et_running_add(et_running *run, const et_footage *source, const char *kept)
{
    et_cast *cast = &run->cast;
    int status = check_sources(run, cast->reels.count + 1);
    if (!status)
        status = et_cast_add(cast, source, kept, &run->labeller);
    if (status || run->direct || !only_streams(run))
        return status;
    status = et_cast_settle(cast, &run->labeller);
    if (!status)
        status = et_sink_reel(run->streamed, cast, &cast->reels.items[cast->reels.count - 1]);
    return et_running_streamed(run, status);
}

/* Those that take long come last, so that a stop costs the least. */
static void write_outputs(et_running *run, unsigned pixels)
{
    for (int i = 0; i < run->outputs.count; i++) {
        et_sink *sink = &run->outputs.sinks[i];
        if ((sink->format->traits & ET_PIXELS) != pixels)
            continue;
        sink->threads = et_context_threads(run->context);
        sink->spool = run->spool;
        if (sink != run->streamed || !(run->direct || only_streams(run)))
            et_sink_write(sink, &run->cast);
        et_running_note(run, et_sink_finish(sink));
    }
}

static int summarise(et_running *run)
{
    const et_cast *cast = &run->cast;
    et_presence *people = calloc((size_t)cast->people.count + 1, sizeof *people);
    if (!people)
        return ET_ERR_MEMORY;
    et_summary summary = {people, cast->people.count, .sources = cast->reels.count};
    for (int i = 0; i < cast->people.count; i++) {
        const et_member *member = cast->people.items[i];
        people[i] = (et_presence){member->person, member->named, member->seconds, member->photos};
    }
    for (int i = 0; i < cast->reels.count; i++)
        summary.frames += cast->reels.items[i].source.frames;
    run->job->on_summary(run->job->opaque, &summary);
    free(people);
    return ET_OK;
}

static int conclude(et_running *run)
{
    const int status = et_cast_settle(&run->cast, &run->labeller);
    if (status)
        return status;
    et_cast_rank(&run->cast);
    write_outputs(run, 0);
    if (run->job->faces_folder)
        et_running_note(run, et_faces_save(run->job->faces_folder, &run->cast));
    write_outputs(run, ET_PIXELS);
    if (run->redaction && !run->job->corrections)
        et_running_note(run, et_tell_doubts(&run->cast));
    return run->job->on_summary ? summarise(run) : ET_OK;
}

int et_running_end(et_running *run, int status)
{
    if ((!status || status == ET_ERR_STOPPED) && run->cast.reels.count)
        et_running_note(run, conclude(run));
    et_outputs_close(&run->outputs);
    et_results_close(&run->cast.own);
    et_cast_close(&run->cast);
    et_roster_close(&run->roster);
    et_script_free(&run->script);
    et_paths_free(&run->inputs);
    if (run->spool > 0)
        close(run->spool);
    return status ? status : run->failure;
}

int et_run(et_context *context, const et_job *job)
{
    et_running run = {.context = context, .job = job, .may_be_live = true};
    int status = et_running_begin(&run);
    if (!status)
        status = run.live ? et_live_run(&run) : et_running_analyse(&run);
    return et_running_end(&run, status);
}
