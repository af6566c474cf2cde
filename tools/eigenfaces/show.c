#include "commands.h"
#include "views.h"

#include <eigentrack/gallery.h>

cli_option folder_option(const char **folder, bool required)
{
    return (cli_option){.name = "output",
                        .letter = 'o',
                        .value = "FOLDER",
                        .help = "where the figures go",
                        .required = required,
                        .text = folder};
}

static int show(const cli_state *cli, const faces *set, const char *name, const char *folder)
{
    const char *input = cli->arguments.items[0];
    char normal[ET_MAX_NAME + 1];
    const person *who = name ? faces_find(set, name) : set->people;
    if (!who && !et_name_normalise(normal, name, NULL))
        who = faces_find(set, normal);
    if (!who)
        return fail(cli, ET_ERR_NOT_FOUND, "%s holds nobody called %s", input, name);
    if ((name ? who->count : set->count) > MAX_VIEWS)
        return fail(cli, ET_ERR_LIMIT, "%s: one PCA takes at most %d images", input, MAX_VIEWS);
    figures out = figures_open(cli, folder, input);
    if (!name)
        figures_everyone(&out, set, set->count);
    figures_person(&out, set, who);
    if (!out.status)
        console_say(cli, ET_LOG_INFO, "Drew %s%s in %s", name ? "" : "everyone and ", who->name,
                    folder);
    return out.status;
}

int run_show(cli_state *cli)
{
    const char *folder = NULL, *name = NULL;
    const cli_option options[] = {folder_option(&folder, true),
                                  {.name = "name",
                                   .letter = 'n',
                                   .value = "NAME",
                                   .help = "draw this person alone",
                                   .text = &name},
                                  force_option(cli),
                                  quiet_option(cli),
                                  {0}};
    options_parse(
        &cli->arguments,
        &(cli_usage){
            .synopsis = "[--name NAME] -o FOLDER FACES",
            .about =
                "Draws everyone's mean face (mean.png), first eigenfaces (eigenfaces.png) and\n"
                "cumulative eigenvalues (eigenvalues.svg); and the first person's eigenfaces\n"
                "(person.png) and shifted images (shifts.png).\n\n" ABOUT_FACES,
            .examples = "eigenfaces show -o figures faces/\n"
                        "eigenfaces show --name Ada -o ada people.db",
            .options = options,
            .least = 1,
            .most = 1});
    faces set;
    int err = faces_read(cli, cli->arguments.items[0], &set);
    if (!err)
        err = show(cli, &set, name, folder);
    faces_free(&set);
    return err;
}
