#include "job.h"

int run_export(cli_state *cli)
{
    cli_job job = {.cli = cli};
    const cli_option options[] = {
        gallery_option(cli, false), output_option(&job, false),
        format_option(&job),        save_faces_option(&job),
        force_option(cli),          false_names_option(cli),
        CONTEXT_OPTIONS(cli),       {0},
    };
    const cli_usage usage = {
        .synopsis = "[-g GALLERY] [-o OUT]... [OPTION]... RESULTS...",
        .about = "Merges results that 'eigentrack track -o NAME.results' has kept, names their\n"
                 "faces from today's gallery, and writes any format. With no OUT, JSON Lines go\n"
                 "to standard output.\n"
                 "\n" JOB_FORMATS,
        .examples = "eigentrack track -o 2026.results footage/2026/\n"
                    "eigentrack export -g people.db -o report.html 2025.results 2026.results",
        .options = options,
        .least = 1,
        .most = -1,
    };
    options_parse(&cli->arguments, &usage);
    const int status = job_open(&job);
    return job_close(&job, status ? status : et_export(job.context, &job.job));
}
