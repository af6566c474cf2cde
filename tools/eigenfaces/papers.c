#include "commands.h"

#include <stdlib.h>
#include <unistd.h>

enum { BOTH, A, B, TABLE };

/* LFWcrop as it is published has thousands of people with fewer images than paper A uses. */
static int read_set(const cli_state *cli, const char *name, int images, faces *set)
{
    char *path = format_text("%s/%s", cli->arguments.items[0], name);
    int err = faces_read(cli, path, set);
    if (!err && images)
        faces_trim(set, images);
    if (!err && set->people_count < 2)
        err = fail(cli, ET_ERR_FORMAT, "%s holds fewer than two people with enough images", path);
    free(path);
    return err;
}

int run_papers(cli_state *cli)
{
    static const char *const parts[] = {"", "a", "b", "table", NULL};
    const char *folder = NULL;
    int part = BOTH;
    const cli_option options[] = {{.name = "only",
                                   .value = "PART",
                                   .help = "a, b, or table: the first table of paper A",
                                   .choice = &part,
                                   .choices = parts},
                                  folder_option(&folder, false),
                                  force_option(cli),
                                  models_option(cli),
                                  threads_option(cli),
                                  quiet_option(cli),
                                  {0}};
    options_parse(
        &cli->arguments,
        &(cli_usage){.synopsis = "[OPTION]... [-o FOLDER] DATA",
                     .about =
                         "Computes the tables, and draws the figures, of \"Face Recognition Using\n"
                         "Principal Component Analysis\" (A) and \"Eigenface++\" (B). DATA holds\n"
                         "lfwcrop/, orl/ and, if you have it, orl-splits.txt.",
                     .examples = "eigenfaces papers -o figures data/",
                     .options = options,
                     .least = 1,
                     .most = 1});
    faces lfwcrop = {0}, orl = {0};
    char *splits = format_text("%s/orl-splits.txt", cli->arguments.items[0]);
    int err = part == B ? ET_OK : read_set(cli, "lfwcrop", 8, &lfwcrop);
    if (!err && (part == B || part == BOTH))
        err = read_set(cli, "orl", 0, &orl);
    if (!err) {
        figures out = figures_open(cli, folder, cli->arguments.items[0]);
        if (lfwcrop.count)
            paper_a(&lfwcrop, part == TABLE, &out);
        if (orl.count)
            paper_b(&orl, access(splits, F_OK) ? NULL : splits, &out);
        err = out.status;
    }
    if (!err && folder)
        printf("The figures are in %s\n", folder);
    free(splits);
    faces_free(&orl);
    faces_free(&lfwcrop);
    return err;
}
