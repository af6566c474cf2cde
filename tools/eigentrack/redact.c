#include "job.h"

/* Where everyone is hidden, nobody has been told apart. */
static void show_anonymous(void *cli, const et_summary *summary)
{
    console_say(cli, ET_LOG_INFO,
                summary->people_count ? "Hid every face that was found."
                                      : "Found no face to hide.");
}

int run_redact(cli_state *cli)
{
    static const char *const covers[] = {
        [ET_COVER_BLUR] = "blur", [ET_COVER_MOSAIC] = "mosaic", [ET_COVER_BOX] = "box", NULL};
    cli_job job = {.cli = cli};
    text_list keep = {0}, only = {0};
    int cover = ET_COVER_BLUR;
    const cli_option options[] = {
        gallery_option(cli, false),
        output_option(&job, true),
        {.name = "keep",
         .value = "NAME",
         .help = "leave this person visible where the name is sure; may be repeated",
         .list = &keep},
        {.name = "only",
         .value = "NAME",
         .help = "hide just this person, and whoever might be them; may be repeated",
         .list = &only},
        {.name = "cover",
         .value = "COVER",
         .help = "blur (the default), mosaic or box",
         .choice = &cover,
         .choices = covers},
        corrections_option(&job),
        format_option(&job),
        force_option(cli),
        start_option(&job),
        end_option(&job),
        false_names_option(cli),
        CONTEXT_OPTIONS(cli),
        {0},
    };
    const cli_usage usage = {
        .synopsis = "[-g GALLERY] [--keep NAME | --only NAME]... -o OUT [OPTION]... INPUT",
        .about = "Hides the faces in a video or a photo. Timing and sound are kept; thumbnails,\n"
                 "cover art and tags are dropped. Look at the result before you publish it.\n"
                 "\n"
                 "A further OUT can be NAME.doubts.csv, the moments that deserve a look, or\n"
                 "NAME.csv, the boxes, which you can correct and give back with --from.",
        .examples =
            "eigentrack redact -o public.mp4 street.mp4\n"
            "eigentrack redact -g people.db --keep Ada -o public.mp4 -o boxes.csv talk.mp4\n"
            "eigentrack redact --from boxes.csv --keep Ada -f -o public.mp4 talk.mp4",
        .options = options,
        .least = 1,
        .most = 1,
    };
    options_parse(&cli->arguments, &usage);
    const et_redaction redaction = {{keep.items, keep.count}, {only.items, only.count}, cover};
    const int status = job_open(&job);
    if (!keep.count && !only.count)
        job.job.on_summary = show_anonymous;
    return job_close(&job, status ? status : et_redact(job.context, &job.job, &redaction));
}
