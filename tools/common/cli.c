/* Picks the subcommand, and turns signals into a request to stop and its status into ours. */
#include "cli.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool signalled;

static void on_signal(int number)
{
    (void)number;
    signalled = true;
}

static bool was_signalled(void *opaque)
{
    (void)opaque;
    return signalled;
}

/* Without SA_RESTART, a signal also ends a blocked read. A closed pipe and a file size limit
 * become failed writes, so that the outputs are wound up. */
static et_stop catch_signals(void)
{
    const struct sigaction stop = {.sa_handler = on_signal}, ignore = {.sa_handler = SIG_IGN};
    struct sigaction hangup;
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN) /* as under nohup */
        sigaction(SIGHUP, &stop, NULL);
    sigaction(SIGPIPE, &ignore, NULL);
    sigaction(SIGXFSZ, &ignore, NULL);
    return (et_stop){was_signalled, NULL};
}

static void print_overview(const cli_program *program, FILE *to)
{
    (void)fprintf(to, "Usage: %s COMMAND [OPTION]... [ARGUMENT]...\n\n%s\n\nCommands:\n",
                  program->name, program->about);
    for (const cli_command *c = program->commands; c->name; c++)
        (void)fprintf(to, "  %-9s  %s\n", c->name, c->summary);
    (void)fprintf(to,
                  "\nOptions:\n"
                  "  -h, --help     show this help; after a command, show that command's\n"
                  "      --version  show the version\n\nExamples:\n%s",
                  program->examples);
}

static int dispatch(const cli_program *program, cli_state *cli)
{
    char **words = cli->arguments.items;
    if (!strcmp(words[0], "help") && words[1]) {
        words[0] = words[1];
        words[1] = "--help";
    }
    if (!strcmp(words[0], "--version")) {
        printf("%s %s\n", program->name, et_version());
        return ET_OK;
    }
    if (!strcmp(words[0], "--help") || !strcmp(words[0], "-h") || !strcmp(words[0], "help")) {
        print_overview(program, stdout);
        return ET_OK;
    }
    static char title[32];
    for (const cli_command *c = program->commands; c->name; c++)
        if (!strcmp(words[0], c->name)) {
            (void)snprintf(title, sizeof title, "%s %s", program->name, c->name);
            cli->arguments.command = title;
            return c->run(cli);
        }
    options_refuse(&cli->arguments, "unknown command '%s'", words[0]);
}

int cli_main(const cli_program *program, int argc, char **argv)
{
    if (argc < 2) {
        print_overview(program, stderr);
        return EXIT_USAGE;
    }
    cli_state cli = {.program = program->name,
                     .arguments = {program->name, argv + 1, argc - 1},
                     .stop = catch_signals()};
    et_settings_default(&cli.settings);
    cli.settings.log = console_log(&cli);
    cli.settings.stop = cli.stop;

    int err = dispatch(program, &cli);
    console_clear();
    if (err == ET_ERR_MEMORY || (err == ET_ERR_STOPPED && signalled)) /* not for a closed pipe */
        console_say(&cli, ET_LOG_ERROR, "%s", et_status_text(err));
    if (!err && (fflush(stdout) || ferror(stdout)) && errno != EPIPE) {
        console_say(&cli, ET_LOG_ERROR, "standard output: %s", strerror(errno));
        err = ET_ERR_IO;
    }
    return !err ? EXIT_SUCCESS : err == ET_ERR_ARGUMENT ? EXIT_USAGE : EXIT_FAILURE;
}
