#include "job.h"

int run_track(cli_state *cli)
{
    cli_job job = {.cli = cli};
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
    const cli_usage usage = {
        .synopsis = "[-g GALLERY] [-o OUT]... [OPTION]... INPUT...",
        .about = "Finds, follows and names the faces in videos, photos and folders of them. The\n"
                 "input - is standard input. With no OUT, JSON Lines go to standard output.\n"
                 "\n" JOB_FORMATS,
        .examples = "eigentrack track -g people.db -o faces.csv -o annotated.mp4 meeting.mp4\n"
                    "eigentrack track -g people.db -o report.html footage/\n"
                    "eigentrack track --save-faces faces -o seen.ranges.csv party.mp4\n"
                    "ffmpeg -i meeting.mp4 -f nut - | eigentrack track -g people.db - | jq .",
        .options = options,
        .least = 1,
        .most = -1,
    };
    options_parse(&cli->arguments, &usage);
    const int status = job_open(&job);
    return job_close(&job, status ? status : et_run(job.context, &job.job));
}
