/* The subcommands that manage a gallery. None needs the nets. */
#include "cli.h"

#include <eigentrack/gallery.h>

#include <jansson.h>
#include <stdio.h>

/* Opening for writing is what checks the whole file, which a listing should do too. */
static int parse_and_open(cli_state *cli, const cli_usage *usage, et_gallery **gallery)
{
    options_parse(&cli->arguments, usage);
    return et_gallery_open(gallery, cli->settings.gallery, ET_GALLERY_WRITE, &cli->settings.log);
}

typedef struct listing {
    bool as_json;
    int count;
} listing;

static int list_person(void *opaque, const et_person *person)
{
    listing *list = opaque;
    list->count++;
    if (!list->as_json) {
        puts(person->name);
        return ET_OK;
    }
    json_t *object = json_pack("{ss si}", "name", person->name, "crops", person->crop_count);
    if (!object)
        return ET_ERR_MEMORY;
    json_dumpf(object, stdout, 0);
    putchar('\n');
    json_decref(object);
    return ET_OK;
}

int run_people(cli_state *cli)
{
    listing list = {0};
    const cli_option options[] = {
        gallery_option(cli, true),
        {.name = "json",
         .help = "one JSON object a line, with the name and how many crops of the face are kept",
         .flag = &list.as_json},
        quiet_option(cli),
        {0}};
    const cli_usage usage = {
        .synopsis = "-g GALLERY [--json]",
        .about = "Checks a gallery for damage, and lists its people, one name a line.",
        .examples = "eigentrack people -g people.db\n"
                    "eigentrack people -g people.db --json | jq 'select(.crops < 3)'",
        .options = options};
    et_gallery *gallery;
    int err = parse_and_open(cli, &usage, &gallery);
    if (!err)
        err = et_gallery_people(gallery, list_person, &list);
    if (!err && !fflush(stdout))
        console_say(cli, ET_LOG_INFO, "%d %s, %s engine", list.count,
                    list.count == 1 ? "person" : "people",
                    et_engine_name(et_gallery_engine(gallery)));
    et_gallery_close(&gallery);
    return err;
}

int run_rename(cli_state *cli)
{
    const cli_option options[] = {gallery_option(cli, true), quiet_option(cli), {0}};
    const cli_usage usage = {
        .synopsis = "-g GALLERY NAME NEW_NAME",
        .about = "Gives a person another name, which nobody else in the gallery may have.",
        .examples = "eigentrack rename -g people.db ada 'Ada Lovelace'",
        .options = options,
        .least = 2,
        .most = 2};
    et_gallery *gallery;
    int err = parse_and_open(cli, &usage, &gallery);
    char **names = cli->arguments.items;
    if (!err)
        err = et_gallery_rename(gallery, names[0], names[1]);
    if (!err)
        console_say(cli, ET_LOG_INFO, "%s is now called %s", names[0], names[1]);
    et_gallery_close(&gallery);
    return err;
}

int run_merge(cli_state *cli)
{
    const cli_option options[] = {gallery_option(cli, true), quiet_option(cli), {0}};
    const cli_usage usage = {
        .synopsis = "-g GALLERY NAME... INTO",
        .about = "Joins entries that are one person. The last name stays, and gets the faces of\n"
                 "the others. This cannot be undone.",
        .examples = "eigentrack merge -g people.db ada 'A. Lovelace' 'Ada Lovelace'",
        .options = options,
        .least = 2,
        .most = -1};
    et_gallery *gallery;
    int err = parse_and_open(cli, &usage, &gallery);
    const char *const *names = (const char *const *)cli->arguments.items;
    const int last = cli->arguments.count - 1;
    if (!err)
        err = et_gallery_merge(gallery, names, last, names[last]);
    for (int i = 0; !err && i < last; i++)
        console_say(cli, ET_LOG_INFO, "%s is now part of %s", names[i], names[last]);
    et_gallery_close(&gallery);
    return err;
}

int run_forget(cli_state *cli)
{
    const cli_option options[] = {gallery_option(cli, true), quiet_option(cli), {0}};
    const cli_usage usage = {
        .synopsis = "-g GALLERY NAME...",
        .about = "Removes people, and leaves none of their bytes in the gallery or beside it.\n"
                 "Backups, kept results and outputs are separate files, and are not changed.",
        .examples = "eigentrack forget -g people.db 'Ada Lovelace'",
        .options = options,
        .least = 1,
        .most = -1};
    et_gallery *gallery;
    int err = parse_and_open(cli, &usage, &gallery);
    const char *const *names = (const char *const *)cli->arguments.items;
    if (!err)
        err = et_gallery_forget(gallery, names, cli->arguments.count);
    for (int i = 0; !err && i < cli->arguments.count; i++)
        console_say(cli, ET_LOG_INFO, "%s is forgotten", names[i]);
    et_gallery_close(&gallery);
    return err;
}
