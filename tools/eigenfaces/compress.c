/* The subcommands compress, restore and compare. */
#include "commands.h"
#include "packed.h"

#include <fnmatch.h>
#include <libavutil/file.h>
#include <libavutil/log.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *parse_method(void *settings, const char *text)
{
    for (int i = 0; method_names[i]; i++)
        if (!strcasecmp(text, method_names[i])) {
            ((filter_settings *)settings)->method = i;
            return NULL;
        }
    return "phases, deep-lse or deep-pca";
}

cli_option method_option(filter_settings *settings)
{
    return (cli_option){
        .name = "method",
        .value = "METHOD",
        .help =
            "of restoring: phases (the default, and the best), or the paper's deep-lse or deep-pca",
        .parse = parse_method,
        .target = settings};
}

cli_option kernel_option(filter_settings *settings)
{
    return (cli_option){.name = "kernel",
                        .value = "SIDE",
                        .help = "of the filter (default: 5 for phases, else 3)",
                        .integer = &settings->kernel,
                        .low = 1,
                        .high = MAX_KERNEL};
}

cli_option components_option(filter_settings *settings)
{
    return (cli_option){.name = "components",
                        .value = "M",
                        .help = "the most that the filter's rank may be, which is what makes "
                                "deep-pca of deep-lse (default: one for each value that it gives)",
                        .integer = &settings->components,
                        .low = 1,
                        .high = 1000};
}

static cli_option file_option(const char **path, bool required)
{
    return (cli_option){.name = "output",
                        .letter = 'o',
                        .value = "FILE",
                        .help = "where it goes",
                        .required = required,
                        .text = path};
}

static int check_output(const cli_state *cli, const char *path, bool jpeg_too)
{
    if (fnmatch(jpeg_too ? "*.@(png|jp?(e)g)" : "*.png", path, FNM_EXTMATCH | FNM_CASEFOLD))
        options_refuse(&cli->arguments, "%s: the output must end in .png%s", path,
                       jpeg_too ? " or .jpg" : "");
    return check_distinct(cli, path, cli->arguments.items[0]);
}

/* Reports the PSNR of what a later restore will give, from the very bytes that it will read. */
static int compress(const cli_state *cli, picture original, filter_settings settings,
                    const char *output)
{
    const picture small = filter_shrink(original);
    picture_round(small);
    filter fitted = filter_fit(original, small, settings), stored;
    size_t size;
    uint8_t *bytes = packed_write(small, fitted, &size);
    must(packed_read(bytes, size, &stored) ? ET_ERR_FORMAT : ET_OK);
    const picture restored = filter_apply(stored, small);
    picture_round(restored);
    const int err = save_bytes(cli, output, bytes, size);
    if (!err)
        console_say(cli, ET_LOG_INFO, "%s: %dx%d in %zu bytes; restores to %.2f dB", output,
                    small.width, small.height, size, picture_psnr(original, restored));
    struct stat input;
    if (!err && !stat(cli->arguments.items[0], &input) && S_ISREG(input.st_mode) &&
        (size_t)input.st_size < size)
        console_say(cli, ET_LOG_WARNING, "%s has fewer pixels than %s, but more bytes", output,
                    cli->arguments.items[0]);
    free(restored.values);
    free(stored.weights);
    free(fitted.weights);
    free(small.values);
    return err;
}

int run_compress(cli_state *cli)
{
    const char *output = NULL;
    filter_settings settings = {0};
    const cli_option options[] = {file_option(&output, true),
                                  FILTER_OPTIONS(&settings),
                                  force_option(cli),
                                  quiet_option(cli),
                                  {0}};
    options_parse(
        &cli->arguments,
        &(cli_usage){
            .synopsis = "[OPTION]... -o SMALL.png PICTURE",
            .about = "Shrinks a picture to a quarter of its pixels, and fits the filter that best\n"
                     "brings it back. Both go into one PNG file, which any viewer shows as the\n"
                     "small picture. Fine detail, transparency and metadata are lost.",
            .examples = "eigenfaces compress -o small.png photo.jpg\n"
                        "eigenfaces compress --method deep-pca --components 1 -o "
                        "small.png 1.pgm",
            .options = options,
            .least = 1,
            .most = 1});
    picture original = {0};
    int err = check_output(cli, output, false);
    if (!err)
        err = picture_read(cli, cli->arguments.items[0], 0, &original);
    if (!err)
        err = compress(cli, original, settings, output);
    free(original.values);
    return err;
}

static int read_filter(const cli_state *cli, const char *path, filter *out)
{
    uint8_t *bytes;
    size_t size;
    const int error = av_file_map(path, &bytes, &size, AV_LOG_TRACE, NULL);
    if (error)
        return fail(cli, ET_ERR_IO, "%s: %s", path, strerror(-error));
    const char *fault = packed_read(bytes, size, out);
    av_file_unmap(bytes, size);
    return fault ? fail(cli, ET_ERR_FORMAT, "%s cannot be restored: %s", path, fault) : ET_OK;
}

static int restore(const cli_state *cli, const char *input, filter f, const char *output)
{
    picture small;
    int err = picture_read(cli, input, f.channels, &small);
    if (err)
        return err;
    if (small.width == howmany(f.width, 2) && small.height == howmany(f.height, 2)) {
        const picture full = filter_apply(f, small);
        err = save_picture(cli, output, full);
        free(full.values);
    } else {
        err = fail(cli, ET_ERR_FORMAT, "%s cannot be restored: its size was changed", input);
    }
    free(small.values);
    return err;
}

int run_restore(cli_state *cli)
{
    const char *output = NULL;
    const cli_option options[] = {file_option(&output, true), force_option(cli), {0}};
    options_parse(
        &cli->arguments,
        &(cli_usage){.synopsis = "-o PICTURE SMALL.png",
                     .about =
                         "Brings what 'eigenfaces compress' made back to its size, as PNG or JPEG.",
                     .examples = "eigenfaces restore -o photo.png small.png",
                     .options = options,
                     .least = 1,
                     .most = 1});
    filter f = {0};
    int err = check_output(cli, output, true);
    if (!err)
        err = read_filter(cli, cli->arguments.items[0], &f);
    if (!err)
        err = restore(cli, cli->arguments.items[0], f, output);
    free(f.weights);
    return err;
}

static int compare(const cli_state *cli, picture original, filter_settings settings,
                   const char *output)
{
    static const char *const names[COMPARED] = {NULL, "compressed", "bicubic", "paper", "restored"};
    picture row[COMPARED];
    filter_compare(original, settings, row);
    picture sheet = output ? picture_sheet(row, COMPARED, COMPARED) : (picture){0};
    const int err = output ? save_picture(cli, output, sheet) : ET_OK;
    for (int i = 0; i < COMPARED; i++) {
        if (names[i] && !err)
            printf("%-10s %6.2f dB\n", names[i], picture_psnr(original, row[i]));
        free(row[i].values);
    }
    free(sheet.values);
    return err;
}

int run_compare(cli_state *cli)
{
    const char *output = NULL;
    filter_settings settings = {0};
    const cli_option options[] = {
        file_option(&output, false), FILTER_OPTIONS(&settings), force_option(cli), {0}};
    options_parse(
        &cli->arguments,
        &(cli_usage){
            .synopsis = "[OPTION]... [-o SHEET.png] PICTURE",
            .about = "Compresses a picture, and prints its PSNR once it is enlarged by repeating\n"
                     "pixels, by a bicubic filter, by the paper's filter, and by 'eigenfaces\n"
                     "restore'. The sheet shows the original and then those four.",
            .examples = "eigenfaces compare --kernel 7 -o sheet.png face.png",
            .options = options,
            .least = 1,
            .most = 1});
    picture original = {0};
    int err = output ? check_output(cli, output, true) : ET_OK;
    if (!err)
        err = picture_read(cli, cli->arguments.items[0], 0, &original);
    if (!err)
        err = compare(cli, original, settings, output);
    free(original.values);
    return err;
}
