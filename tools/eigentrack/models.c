/* eigentrack models: fetches and checks the nets. */
#include "cli.h"

#include <eigentrack/models.h>

#include <stdio.h>
#include <stdlib.h>

static const char about[] =
    "Downloads the two nets of the neural engine (39 MB) from their publisher on huggingface.co,\n"
    "or from the mirror in HF_ENDPOINT, and checks them against their SHA-256 sums. Nets that\n"
    "are there already are only checked. They go in the folder that --models names, else in\n"
    "EIGENTRACK_MODELS, else in ~/.local/share/eigentrack/models (see XDG_DATA_HOME).";

static const char examples[] = "eigentrack models\n"
                               "eigentrack models --check --models /srv/nets";

static int provide(const cli_state *cli, const et_model_source *source, const char *folder,
                   bool only_check)
{
    et_model_state state;
    int err = et_model_check(source, folder, &state, &cli->settings.log);
    if (err)
        return err;
    if (state == ET_MODEL_MISSING && only_check) {
        console_say(cli, ET_LOG_ERROR, "%s/%s is missing", folder, source->file);
        return ET_ERR_MODELS;
    }
    if (state == ET_MODEL_DIFFERENT && (only_check || !cli->force)) {
        console_say(cli, ET_LOG_ERROR, "%s/%s is not the published file; --force replaces it",
                    folder, source->file);
        return ET_ERR_MODELS;
    }
    if (state != ET_MODEL_VERIFIED) {
        console_progress(cli, -1, source->file);
        err = et_model_fetch(source, folder, &cli->stop, &cli->settings.log);
        console_clear();
    }
    if (!err && !cli->quiet)
        printf("%s/%s: verified (%s)\n", folder, source->file, source->licence);
    return err;
}

int run_models(cli_state *cli)
{
    bool only_check = false;
    const cli_option options[] = {
        {.name = "check", .help = "only check, and download nothing", .flag = &only_check},
        models_option(cli),
        force_option(cli),
        quiet_option(cli),
        {0},
    };
    const cli_usage usage = {
        .synopsis = "[OPTION]...", .about = about, .examples = examples, .options = options};
    options_parse(&cli->arguments, &usage);

    char *folder;
    int err = et_models_folder(cli->settings.models, &folder, &cli->settings.log);
    for (et_model model = 0; !err && model < ET_MODELS; model++)
        err = provide(cli, et_model_published(model), folder, only_check);
    free(folder);
    return err;
}
