/* The subcommands. common/cli.h says what one looks like. */
#ifndef TOOLS_EIGENTRACK_CLI_H
#define TOOLS_EIGENTRACK_CLI_H

#include "../common/cli.h"

int run_enroll(cli_state *cli);
int run_people(cli_state *cli);
int run_rename(cli_state *cli);
int run_merge(cli_state *cli);
int run_forget(cli_state *cli);
int run_track(cli_state *cli);
int run_redact(cli_state *cli);
int run_export(cli_state *cli);
int run_eval(cli_state *cli);
int run_bench(cli_state *cli);
int run_models(cli_state *cli);

#endif
