/* eigentrack enroll */
#include "cli.h"

#include <eigentrack/enroll.h>

#include <stdio.h>

typedef struct tally {
    cli_state *cli;
    int people, ambiguous;
} tally;

static void show_progress(void *opaque, double share, const char *file)
{
    const tally *t = opaque;
    console_progress(t->cli, share, file);
}

static void show_person(void *opaque, const et_enrolled *person)
{
    tally *t = opaque;
    t->ambiguous += person->ambiguous;
    t->people += person->added > 0;
    char repeated[48] = "";
    if (person->repeated)
        (void)snprintf(repeated, sizeof repeated, " (%d enrolled before)", person->repeated);
    if (person->added)
        console_say(t->cli, ET_LOG_INFO, "%s: saved from %d of %d file%s%s", person->name,
                    person->added, person->files, person->files == 1 ? "" : "s", repeated);
    else if (person->crop_count)
        console_say(t->cli, ET_LOG_INFO, "%s: nothing new%s", person->name, repeated);
}

int run_enroll(cli_state *cli)
{
    tally t = {.cli = cli};
    et_enrolment enrolment = {
        .on_person = show_person, .on_progress = show_progress, .opaque = &t, .stop = cli->stop};
    const cli_option options[] = {
        gallery_option(cli, true),
        {.name = "name",
         .letter = 'n',
         .value = "NAME",
         .help = "the one person whom all the files show",
         .text = &enrolment.name},
        {.name = "face",
         .value = "N",
         .help = "with --name, take the Nth face from the left of each file",
         .integer = &enrolment.face,
         .low = 1,
         .high = ET_MAX_FACES},
        CONTEXT_OPTIONS(cli),
        {0}};
    const cli_usage usage = {
        .synopsis = "-g GALLERY [OPTION]... --name NAME FILE...\n"
                    "-g GALLERY [OPTION]... FOLDER...",
        .about = "Adds people to a gallery, or more faces to those in it, from photos and clips.\n"
                 "One photo is enough, and several are better. A FOLDER holds FOLDER/NAME/* and\n"
                 "FOLDER/NAME.jpg. Of several faces in a file, the one is taken that agrees with\n"
                 "the person's other files or clearly is the subject; else the file is skipped.",
        .examples = "eigentrack enroll -g people.db photos/\n"
                    "eigentrack enroll -g people.db --name 'Ada Lovelace' ada.jpg talk.mp4\n"
                    "eigentrack enroll -g people.db --name 'Ada Lovelace' --face 2 group.jpg",
        .options = options,
        .least = 1,
        .most = -1};
    options_parse(&cli->arguments, &usage);
    if (enrolment.face && !enrolment.name)
        options_refuse(&cli->arguments, "--face needs --name");
    enrolment.inputs = (const char *const *)cli->arguments.items;
    enrolment.input_count = cli->arguments.count;

    const int err = et_enroll(&cli->settings, &enrolment);
    if (t.people > 1)
        console_say(cli, ET_LOG_INFO, "%d people saved in %s", t.people, cli->settings.gallery);
    if (t.ambiguous)
        console_say(
            cli, ET_LOG_INFO,
            "To pick a face yourself: eigentrack enroll -g GALLERY --name NAME --face N FILE");
    return err;
}
