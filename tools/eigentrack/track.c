#include "live.h"

int run_track(cli_state *cli)
{
    cli_job job = {.cli = cli};
    cli_live live = {.job = &job};
    const cli_option options[] = {
        gallery_option(cli, false),
        output_option(&job, false),
        format_option(&job),
        save_faces_option(&job),
        force_option(cli),
        start_option(&job),
        end_option(&job),
        corrections_option(&job),
        false_names_option(cli),
        CONTEXT_OPTIONS(cli),
        {0},
    };
    cli_option all_options[MAX_OPTIONS];
    live_add_options(&live, options, all_options);
    const cli_usage usage = {
        .synopsis = "[-g GALLERY] [-o OUT]... [OPTION]... INPUT...",
        .about = "Finds, follows and names the faces in videos, photos, folders of them, cameras\n"
                 "and streams. The input - is standard input. With no OUT, JSON Lines go to\n"
                 "standard output. EIGENTRACK_PASSWORD holds the password of a URL's user.\n"
                 "\n" JOB_FORMATS,
        .examples = "eigentrack track -g people.db -o faces.csv -o annotated.mp4 meeting.mp4\n"
                    "eigentrack track -g people.db -o report.html footage/\n"
                    "eigentrack track --save-faces faces -o seen.ranges.csv party.mp4\n"
                    "ffmpeg -i meeting.mp4 -f nut - | eigentrack track -g people.db - | jq .\n"
                    "eigentrack track -g people.db --events rtsp://admin@door/stream\n"
                    "eigentrack track -g people.db --preview /dev/video0 | ffplay -",
        .options = all_options,
        .most = -1,
    };
    options_parse(&cli->arguments, &usage);
    int status = live_apply(&live);
    if (!status && !(status = job_open(&job)))
        status = et_run(job.context, &job.job);
    live_free(&live);
    return job_close(&job, status);
}
