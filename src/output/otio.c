/* OpenTimelineIO: one clip for each source, with a marker for each stretch that a person is on
 * screen. */
#include "output/formats.h"
#include "output/text.h"

#include <math.h>

/* In whole frames at the nominal rate, which is how editors count. */
static void put_time_range(FILE *out, const char *key, const et_footage *source, double start,
                           double end)
{
    const double rate = 1 / et_footage_tick(source), first = round(start * rate);
    const double values[] = {first, fmax(1, round(end * rate) - first)};
    fprintf(out, ",\"%s\":{\"OTIO_SCHEMA\":\"TimeRange.1\"", key);
    for (int i = 0; i < 2; i++)
        fprintf(out, ",\"%s\":{\"OTIO_SCHEMA\":\"RationalTime.1\",\"rate\":%.15g,\"value\":%.1f}",
                i ? "duration" : "start_time", rate, values[i]);
    fputc('}', out);
}

static void begin_object(FILE *out, bool follows, const char *schema, const char *name)
{
    fprintf(out, "%s\n{\"OTIO_SCHEMA\":\"%s\",\"metadata\":{},\"name\":", follows ? "," : "",
            schema);
    et_put_json(out, name);
}

static void put_markers(FILE *out, const et_cast *cast, const et_reel *reel)
{
    static const char *const colours[] = {"BLUE", "ORANGE", "GREEN", "PINK",   "PURPLE",
                                          "CYAN", "YELLOW", "RED",   "MAGENTA"};
    fputs(",\"markers\":[", out);
    for (int i = 0; i < reel->range_count; i++) {
        const et_range *range = &cast->ranges.items[reel->first_range + i];
        const et_member *member = range->member;
        begin_object(out, i > 0, "Marker.2", member->person);
        fprintf(out, ",\"color\":\"%s\"",
                member->named ? colours[member->index % ET_COUNT(colours)] : "WHITE");
        put_time_range(out, "marked_range", &reel->source, range->start, range->end);
        fputc('}', out);
    }
    fputc(']', out);
}

static void put_reference(FILE *out, const et_footage *source)
{
    fputs(",\"media_reference\":", out);
    begin_object(out, false, *source->path ? "ExternalReference.1" : "MissingReference.1", "");
    if (*source->path) {
        fputs(",\"target_url\":\"file://", out);
        et_put_url(out, source->path);
        fputc('"', out);
    }
    put_time_range(out, "available_range", source, 0,
                   fmax(source->facts.duration, et_footage_finish(source)));
    fputc('}', out);
}

static int write_otio(et_sink *sink, et_cast *cast)
{
    FILE *out = sink->stream;
    begin_object(out, false, "Timeline.1", "Who appears when");
    fputs(",\"tracks\":", out);
    begin_object(out, false, "Stack.1", "tracks");
    fputs(",\"children\":[", out);
    begin_object(out, false, "Track.1", "Video");
    fputs(",\"kind\":\"Video\",\"children\":[", out);
    for (int i = 0; i < cast->reels.count; i++) {
        const et_reel *reel = &cast->reels.items[i];
        const et_footage *source = &reel->source;
        begin_object(out, i > 0, "Clip.1", source->name);
        put_time_range(out, "source_range", source, source->first_time, et_footage_finish(source));
        put_reference(out, source);
        put_markers(out, cast, reel);
        fputc('}', out);
    }
    fputs("]}]}}\n", out);
    return ET_OK;
}

const et_format et_format_otio = {"otio", ".otio", .write = write_otio};
