#include "job.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { SUMMARY_LINES = 20 };

cli_option output_option(cli_job *job, bool required)
{
    return (cli_option){.name = "output",
                        .letter = 'o',
                        .value = "OUT",
                        .help = "a file to write, or - for standard output; may be repeated",
                        .required = required,
                        .list = &job->outputs};
}

cli_option format_option(cli_job *job)
{
    return (cli_option){.name = "format",
                        .value = "FORMAT",
                        .help = "the format of the outputs, whatever their extensions",
                        .text = &job->job.format};
}

cli_option save_faces_option(cli_job *job)
{
    return (cli_option){.name = "save-faces",
                        .value = "FOLDER",
                        .help = "write each person's best portraits there, as enroll reads them",
                        .text = &job->job.faces_folder};
}

cli_option start_option(cli_job *job)
{
    return (cli_option){.name = "start",
                        .value = "TIME",
                        .help = "skip to this time in each input, such as 90 or 1:30",
                        .seconds = &job->job.start};
}

cli_option end_option(cli_job *job)
{
    return (cli_option){.name = "end",
                        .value = "TIME",
                        .help = "stop at this time in each input",
                        .seconds = &job->job.end};
}

cli_option corrections_option(cli_job *job)
{
    return (cli_option){.name = "from",
                        .value = "CSV",
                        .help = "take the faces and names from a corrected CSV, and look for none",
                        .text = &job->job.corrections};
}

static void show_progress(void *cli, const et_progress *progress)
{
    char label[256];
    (void)snprintf(label, sizeof label, "%s%s, %" PRId64 " frames",
                   progress->output ? "writing " : "analysing",
                   progress->output ? progress->output : "", progress->frames);
    console_progress(cli, isnan(progress->share) ? -1 : progress->share, label);
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static void show_presence(const cli_state *cli, const et_presence *presence)
{
    char time[32] = "", photos[32] = "";
    const long tenths = lround(presence->seconds * 10);
    if (presence->seconds > 0)
        (void)snprintf(time, sizeof time, "%3ld:%02ld:%02ld.%ld", tenths / 36000, tenths / 600 % 60,
                       tenths / 10 % 60, tenths % 10);
    if (presence->photos)
        (void)snprintf(photos, sizeof photos, "%4d photo%-1s", presence->photos,
                       plural(presence->photos));
    console_say(cli, ET_LOG_INFO, "%s%s  %s", time, photos, presence->person);
}

static void show_summary(void *opaque, const et_summary *summary)
{
    const cli_state *cli = opaque;
    const int count = summary->people_count;
    int named = 0;
    for (int i = 0; i < count; i++)
        named += summary->people[i].named;
    char inputs[32] = "";
    if (summary->sources > 1)
        (void)snprintf(inputs, sizeof inputs, " of %d inputs", summary->sources);
    if (count)
        console_say(cli, ET_LOG_INFO, "%d named and %d unknown in %" PRId64 " frame%s%s:", named,
                    count - named, summary->frames, plural(summary->frames), inputs);
    else
        console_say(cli, ET_LOG_INFO, "No faces in %" PRId64 " frame%s%s.", summary->frames,
                    plural(summary->frames), inputs);
    const int shown = cli->verbose || count <= SUMMARY_LINES + 1 ? count : SUMMARY_LINES;
    for (int i = 0; i < shown; i++)
        show_presence(cli, &summary->people[i]);
    if (shown < count)
        console_say(cli, ET_LOG_INFO, "  and %d more, whom --verbose lists", count - shown);
}

int job_open(cli_job *job)
{
    cli_state *cli = job->cli;
    job->job.inputs = (et_strings){(const char *const *)cli->arguments.items, cli->arguments.count};
    job->job.outputs = (et_strings){job->outputs.items, job->outputs.count};
    job->job.overwrite = cli->force;
    job->job.stop = cli->stop;
    job->job.on_progress = show_progress;
    job->job.on_summary = show_summary;
    job->job.opaque = cli;
    if (job->job.corrections && !cli->settings.gallery)
        cli->settings.engine = ET_ENGINE_CLASSIC; /* nothing is looked for, so no nets are needed */
    return et_context_open(&job->context, &cli->settings);
}

int job_close(cli_job *job, int status)
{
    et_context_close(&job->context);
    const et_stop *stop = &job->cli->stop;
    const bool reader_left = status == ET_ERR_STOPPED && !stop->requested(stop->opaque);
    return reader_left ? ET_END : status; /* as after `| head`, which deserves no message */
}
