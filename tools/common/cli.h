/* What the subcommands share. One is a file with a function of this shape, and a row in main.c:
 *
 *     int run_people(cli_state *cli)
 *     {
 *         const cli_option options[] = {gallery_option(cli, true), {0}};
 *         options_parse(&cli->arguments, &(cli_usage){.synopsis = ..., .options = options});
 *         return et_something(&cli->settings, cli->arguments.items, cli->stop);
 *     }
 *
 * It returns an et_status whose cause has been logged, unless that is ET_ERR_MEMORY or
 * ET_ERR_STOPPED. The exit status is 0 for ET_OK, 2 for ET_ERR_ARGUMENT and 1 for the rest. */
#ifndef TOOLS_COMMON_CLI_H
#define TOOLS_COMMON_CLI_H

#include <eigentrack/context.h>

#include "options.h"

typedef struct cli_state {
    const char *program; /* its name */
    cli_arguments arguments;
    et_settings settings; /* the defaults, with a log that writes to standard error */
    et_stop stop;         /* asks after SIGINT, SIGTERM or SIGHUP; SIGPIPE is ignored */
    bool force, quiet, verbose;
} cli_state;

typedef struct cli_command {
    const char *name; /* NULL ends a table */
    int (*run)(cli_state *cli);
    const char *summary;
} cli_command;

typedef struct cli_program {
    const char *name, *about;
    const char *examples; /* printed as they are */
    const cli_command *commands;
} cli_program;

/* Runs the subcommand that the arguments name, and returns the exit status. */
int cli_main(const cli_program *program, int argc, char **argv);

/* Rows for a table of options. Each stores into `cli`. */
cli_option gallery_option(cli_state *cli, bool required);
cli_option engine_option(cli_state *cli);
cli_option models_option(cli_state *cli);
cli_option threads_option(cli_state *cli);
cli_option false_names_option(cli_state *cli);
cli_option force_option(cli_state *cli);
cli_option quiet_option(cli_state *cli);
cli_option verbose_option(cli_state *cli);

/* The rows of every subcommand that opens a context. */
#define CONTEXT_OPTIONS(cli)                                                                       \
    engine_option(cli), models_option(cli), threads_option(cli), quiet_option(cli),                \
        verbose_option(cli)

/* The log of standard error. It keeps clear of the progress bar, and heeds --quiet and --verbose.
 * Errors and warnings get a prefix. */
et_log console_log(cli_state *cli);

/* One line through that log. */
__attribute__((format(printf, 3, 4))) void console_say(const cli_state *cli, et_log_level level,
                                                       const char *format, ...);

/* Draws the progress bar, a few times a second at most, and only on a terminal. `share` is from
 * 0 to 1, or negative when the end is unknown. Safe from any thread. */
void console_progress(const cli_state *cli, double share, const char *label);

/* Wipes the bar, as is needed before writing to standard output. */
void console_clear(void);

#endif
