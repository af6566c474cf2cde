/* The subcommands, and the options that several have. */
#ifndef EIGENFACES_COMMANDS_H
#define EIGENFACES_COMMANDS_H

#include "figures.h"

int run_show(cli_state *cli);
int run_nearest(cli_state *cli);
int run_subspaces(cli_state *cli);
int run_compress(cli_state *cli);
int run_restore(cli_state *cli);
int run_compare(cli_state *cli);
int run_papers(cli_state *cli);

/* These print a paper's tables and draw its figures; a failure is left in `out`. `splits` is a
 * path, and may be NULL. */
void paper_a(const faces *lfwcrop, bool only_table, figures *out);
void paper_b(const faces *orl, const char *splits, figures *out);

#define ABOUT_FACES                                                                                \
    "FACES is a folder of images of one size, as NAME/IMAGE or NAME_NUMBER.EXT, or a\n"            \
    "gallery of eigentrack's."

/* 0.8 to 1, in steps of 0.02. */
shares usual_shares(void);

cli_option folder_option(const char **folder, bool required);

cli_option method_option(filter_settings *settings);
cli_option kernel_option(filter_settings *settings);
cli_option components_option(filter_settings *settings);

#define FILTER_OPTIONS(settings)                                                                   \
    method_option(settings), kernel_option(settings), components_option(settings)

#endif
