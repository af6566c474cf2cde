/* The options that mean the same in every subcommand. */
#include "cli.h"

#include <strings.h>

cli_option gallery_option(cli_state *cli, bool required)
{
    return (cli_option){.name = "gallery",
                        .letter = 'g',
                        .value = "GALLERY",
                        .help = "the file of enrolled people",
                        .required = required,
                        .text = &cli->settings.gallery};
}

static const char *parse_engine(void *engine, const char *text)
{
    for (et_engine known = ET_ENGINE_NEURAL; known <= ET_ENGINE_CLASSIC; known++)
        if (!strcasecmp(text, et_engine_name(known))) {
            *(et_engine *)engine = known;
            return NULL;
        }
    return "neural or classic";
}

cli_option engine_option(cli_state *cli)
{
    return (cli_option){.name = "engine",
                        .value = "ENGINE",
                        .help = "neural, or classic, which needs no nets (default: the gallery's, "
                                "else neural)",
                        .parse = parse_engine,
                        .target = &cli->settings.engine};
}

cli_option models_option(cli_state *cli)
{
    return (cli_option){.name = "models",
                        .value = "FOLDER",
                        .help = "where the nets are (default: $EIGENTRACK_MODELS, else where "
                                "'eigentrack models' puts them)",
                        .text = &cli->settings.models};
}

cli_option threads_option(cli_state *cli)
{
    return (cli_option){.name = "threads",
                        .letter = 'j',
                        .value = "N",
                        .help = "the most threads that compute at once (default: 0, one a core)",
                        .integer = &cli->settings.threads,
                        .high = 1024};
}

cli_option false_names_option(cli_state *cli)
{
    return (cli_option){.name = "false-names",
                        .value = "SHARE",
                        .help = "the share of strangers that may get a name (default: 0.5%)",
                        .number = &cli->settings.false_names,
                        .low = 1e-6,
                        .high = 0.5};
}

cli_option force_option(cli_state *cli)
{
    return (cli_option){.name = "force",
                        .letter = 'f',
                        .help = "overwrite an output that exists",
                        .flag = &cli->force};
}

cli_option quiet_option(cli_state *cli)
{
    return (cli_option){.name = "quiet",
                        .letter = 'q',
                        .help = "say nothing but warnings and errors",
                        .flag = &cli->quiet};
}

cli_option verbose_option(cli_state *cli)
{
    return (cli_option){
        .name = "verbose", .letter = 'v', .help = "say more", .flag = &cli->verbose};
}
