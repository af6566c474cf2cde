/* The options of `track` for cameras and streams. */
#ifndef TOOLS_EIGENTRACK_LIVE_H
#define TOOLS_EIGENTRACK_LIVE_H

#include "job.h"

typedef struct cli_live {
    cli_job *job;
    bool events, preview;
    const char *list; /* a file of inputs */
    et_region ignored[MAX_REPEATS];
    char *list_text;
    char **inputs;
} cli_live;

/* Copies `options` to `all`, with the rows for live inputs after them. */
void live_add_options(cli_live *live, const cli_option *options, cli_option all[MAX_OPTIONS]);

/* Completes the job and its inputs from the parsed command line. */
int live_apply(cli_live *live);
void live_free(cli_live *live);

#endif
