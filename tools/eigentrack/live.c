#include "live.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *parse_region(void *target, const char *text)
{
    static const char expected[] = "X,Y,WIDTH,HEIGHT in pixels, or N:X,Y,WIDTH,HEIGHT";
    cli_live *live = target;
    et_job *job = &live->job->job;
    char *end;
    const long input = strtol(text, &end, 10);
    const bool numbered = *end == ':';
    if (numbered)
        text = end + 1;
    float values[4];
    for (int i = 0; i < 4; i++, text = end + 1) {
        values[i] = strtof(text, &end);
        if (end == text || *end != (i < 3 ? ',' : '\0') || !isfinite(values[i]))
            return expected;
    }
    if ((numbered && (input < 1 || input > INT32_MAX)) || values[2] <= 0 || values[3] <= 0)
        return expected;
    if (job->ignored_count == MAX_REPEATS)
        return "fewer regions";
    live->ignored[job->ignored_count++] =
        (et_region){numbered ? (int)input : 0, {values[0], values[1], values[2], values[3]}};
    job->ignored = live->ignored;
    return NULL;
}

void live_add_options(cli_live *live, const cli_option *options, cli_option all[MAX_OPTIONS])
{
    et_job *job = &live->job->job;
    et_source_settings *source = &job->source;
    const cli_option rows[] = {
        {.name = "ignore",
         .value = "[N:]X,Y,W,H",
         .help = "pass over faces centred in this region, of every input or of the Nth; may be "
                 "repeated",
         .parse = parse_region,
         .target = live},
        {.name = "live",
         .help = "answer each frame at once, and drop frames to keep up; cameras and streams "
                 "imply it",
         .flag = &job->live.forced},
        {.name = "events",
         .help = "live: write who comes and goes to standard output, as -o events:- does",
         .flag = &live->events},
        {.name = "snapshots",
         .value = "FOLDER",
         .help = "save the frame there when someone appears or is named",
         .text = &job->live.snapshots},
        {.name = "preview",
         .help = "live: write annotated video to standard output, for a player",
         .flag = &live->preview},
        {.name = "inputs-from",
         .value = "FILE",
         .help = "read more inputs from a file, one a line, which keeps passwords private",
         .text = &live->list},
        {.name = "timeout",
         .value = "TIME",
         .help = "a source that is silent this long is lost (default 10)",
         .seconds = &source->timeout},
        {.name = "no-reconnect",
         .help = "give up on a source that is lost",
         .flag = &job->live.no_reconnect},
        {.name = "input-format",
         .value = "NAME",
         .help = "FFmpeg's name of the inputs' format or device, such as rawvideo",
         .text = &source->format},
        {.name = "size",
         .value = "WxH",
         .help = "of a camera's frames, or of raw ones",
         .text = &source->size},
        {.name = "rate",
         .value = "FPS",
         .help = "of a camera's frames, or of raw ones",
         .text = &source->rate},
        {.name = "pixel-format",
         .value = "NAME",
         .help = "of raw frames, such as bgr24, or of a camera's, such as mjpeg",
         .text = &source->pixel_format},
        {.name = "ca-file",
         .value = "FILE",
         .help = "trust these TLS certificates, not the system's",
         .text = &source->ca_file},
        {.name = "insecure", .help = "accept any TLS certificate", .flag = &source->insecure},
        {0},
    };
    while (options->name)
        *all++ = *options++;
    memcpy(all, rows, sizeof rows);
}

static int read_list(cli_live *live)
{
    FILE *file = fopen(live->list, "re");
    size_t room = 0;
    const bool read = file && (getdelim(&live->list_text, &room, '\0', file) > 0 || !ferror(file));
    if (!read)
        console_say(live->job->cli, ET_LOG_ERROR, "%s: cannot read: %s", live->list,
                    strerror(errno));
    else if (live->list_text && ftell(file) == 0)
        *live->list_text = '\0';
    if (file)
        (void)fclose(file);
    return read ? ET_OK : ET_ERR_IO;
}

static char *trim(char *line)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (!strncmp(line, byte_order_mark, strlen(byte_order_mark)))
        line += strlen(byte_order_mark);
    for (char *end = strchr(line, '\0'); end > line && strchr(" \t", end[-1]);)
        *--end = '\0';
    return line + strspn(line, " \t");
}

static int add_listed_inputs(cli_live *live)
{
    cli_arguments *arguments = &live->job->cli->arguments;
    const int status = read_list(live);
    if (status || !live->list_text)
        return status;
    live->inputs = calloc((size_t)arguments->count + strlen(live->list_text) + 1, sizeof(char *));
    if (!live->inputs)
        return ET_ERR_MEMORY;
    arguments->items =
        memcpy(live->inputs, arguments->items, (size_t)arguments->count * sizeof(char *));
    for (char *rest = live->list_text, *line; (line = strsep(&rest, "\r\n"));)
        if (*(line = trim(line)) && *line != '#')
            arguments->items[arguments->count++] = line;
    return ET_OK;
}

static void add_output(cli_job *job, const char *output)
{
    if (job->outputs.count == MAX_REPEATS)
        options_refuse(&job->cli->arguments, "too many outputs");
    job->outputs.items[job->outputs.count++] = output;
}

int live_apply(cli_live *live)
{
    cli_job *job = live->job;
    if (!job->cli->arguments.count && !live->list)
        options_refuse(&job->cli->arguments, "an INPUT is missing");
    if (live->preview && isatty(STDOUT_FILENO))
        options_refuse(&job->cli->arguments, "--preview needs a player, as in '... | ffplay -'");
    if (live->events)
        add_output(job, "events:-");
    if (live->preview)
        add_output(job, "preview:-");
    job->job.live.forced |= live->preview;
    job->job.source.password = getenv("EIGENTRACK_PASSWORD");
    return live->list ? add_listed_inputs(live) : ET_OK;
}

void live_free(cli_live *live)
{
    free(live->list_text);
    free((void *)live->inputs);
}
