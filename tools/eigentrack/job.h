/* What track, export and redact share: the options of a job, its progress and its summary. */
#ifndef TOOLS_EIGENTRACK_JOB_H
#define TOOLS_EIGENTRACK_JOB_H

#include <eigentrack/run.h>

#include "cli.h"

typedef struct cli_job {
    cli_state *cli;
    et_job job;
    text_list outputs;
    et_context *context;
} cli_job;

#define JOB_FORMATS                                                                                \
    "The extension of OUT picks its format; so does FORMAT:OUT, or --format.\n"                    \
    "  jsonl    .jsonl        a line for each frame\n"                                             \
    "  events   .events.jsonl who comes and goes, from live inputs\n"                              \
    "  csv      .csv          a row for each face in each frame\n"                                 \
    "  ranges   .ranges.csv   who appears when\n"                                                  \
    "  json     .json         the same, with each person's totals\n"                               \
    "  html     .html         a report with portraits and timelines\n"                             \
    "  ass      .ass          boxes and names, as subtitles\n"                                     \
    "  vtt      .vtt          who is on screen, as subtitles\n"                                    \
    "  mot      .txt          MOTChallenge results\n"                                              \
    "  cvat     .xml          CVAT for video\n"                                                    \
    "  otio     .otio         OpenTimelineIO markers\n"                                            \
    "  doubts   .doubts.csv   the moments that deserve a look\n"                                   \
    "  results  .results      the analysis itself, for 'eigentrack export'\n"                      \
    "  mp4, mkv, mov, webm, jpg, png and others: the input, painted over"

cli_option output_option(cli_job *job, bool required);
cli_option format_option(cli_job *job);
cli_option save_faces_option(cli_job *job);
cli_option start_option(cli_job *job);
cli_option end_option(cli_job *job);
cli_option corrections_option(cli_job *job);

/* Completes the job from the parsed command line, and opens its context. */
int job_open(cli_job *job);

/* Closes the context and returns `status`. */
int job_close(cli_job *job, int status);

#endif
