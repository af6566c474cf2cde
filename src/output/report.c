/* One page that holds everything but the videos: report.js lays out the data that follow it. */
#include "output/formats.h"
#include "output/text.h"

#include <libavutil/base64.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection")

EMBED(et_report_page, "src/output/report.html");
EMBED(et_report_style, "src/output/report.css");
EMBED(et_report_script, "src/output/report.js");
__attribute__((visibility("hidden"))) extern const char et_report_page[], et_report_style[],
    et_report_script[];

static void put_base64(FILE *out, const et_bytes *bytes)
{
    enum { BLOCK = 3 * 1024 };
    char text[AV_BASE64_SIZE(BLOCK)];
    for (int at = 0; at < bytes->count; at += BLOCK)
        fputs(av_base64_encode(text, sizeof text, bytes->items + at,
                               ET_MIN(BLOCK, bytes->count - at)),
              out);
}

static int put_looks(FILE *out, et_cast *cast)
{
    et_bytes jpeg = {0};
    int status = ET_OK;
    for (int i = 0; !status && i < cast->people.count; i++) {
        const et_member *member = cast->people.items[i];
        status = et_cast_portrait(cast, &cast->roles.items[member->best_role], 0, &jpeg);
        fprintf(out, "%s\n{\"colour\":\"#%06x\",\"portrait\":\"", i ? "," : "",
                et_colour_of(member->person, member->named));
        put_base64(out, &jpeg);
        fputs("\"}", out);
    }
    free(jpeg.items);
    return status;
}

/* A link from a folder to a file, both absolute, that survives their being moved together. */
static void put_relative(FILE *out, const char *folder, const char *path)
{
    size_t shared = 0;
    for (size_t i = 0; path[i]; i++) {
        if (path[i] == '/' && (folder[i] == '/' || !folder[i]))
            shared = i;
        if (path[i] != folder[i])
            break;
    }
    for (const char *c = folder + shared; *c; c++)
        if (*c == '/' && c[1])
            fputs("../", out);
    et_put_url(out, path + shared + 1);
}

static void put_links(FILE *out, const et_cast *cast, const char *page)
{
    char copy[PATH_MAX], folder[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", page);
    const bool placed = realpath(dirname(copy), folder);
    for (int i = 0; i < cast->reels.count; i++) {
        const char *path = cast->reels.items[i].source.path;
        fputs(i ? ",\n\"" : "\n\"", out);
        if (placed && *path == '/')
            put_relative(out, folder, path);
        fputc('"', out);
    }
}

static int write_report(et_sink *sink, et_cast *cast)
{
    FILE *out = sink->stream;
    fprintf(out, "%s<style>\n%s</style>\n<script type=\"application/json\" id=\"data\">{\"cast\":",
            et_report_page, et_report_style);
    et_put_cast_json(out, cast);
    fputs(",\"links\":[", out);
    put_links(out, cast, sink->path);
    fputs("],\"looks\":[", out);
    const int status = put_looks(out, cast);
    fprintf(out, "]}</script>\n<script>\n%s</script>\n", et_report_script);
    return status;
}

const et_format et_format_html = {"html", ".html .htm", ET_VIEWS, .write = write_report};
