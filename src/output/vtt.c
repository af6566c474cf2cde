/* WebVTT: one cue for as long as the same people are on screen. */
#include "output/formats.h"
#include "output/text.h"

#include <math.h>
#include <stdlib.h>

/* Moments nearer than this are one: a cue's times have three decimals. */
static const double INSTANT = 0.001;

static void put_cue(FILE *out, double start, double end, const et_range *present, int count)
{
    fputc('\n', out);
    et_put_clock(out, start, 2, 3);
    fputs(" --> ", out);
    et_put_clock(out, end, 2, 3);
    for (int i = 0; i < count; i++) {
        fputs(i ? ", " : "\n", out);
        et_put_markup(out, present[i].member->person);
    }
    fputc('\n', out);
}

/* Returns how many of the ranges go on after `time`, and lowers `change` to their first end. */
static int let_leave(et_range *present, int count, double time, double *change)
{
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (present[i].end > time + INSTANT) {
            *change = fmin(*change, present[i].end);
            present[kept++] = present[i];
        }
    return kept;
}

static int write_vtt(et_sink *sink, et_cast *cast)
{
    const et_range *ranges = cast->ranges.items;
    const int total = cast->ranges.count;
    et_range *present = calloc((size_t)total + 1, sizeof *present);
    if (!present)
        return ET_ERR_MEMORY;
    fputs("WEBVTT\n", sink->stream);
    double now = 0;
    for (int next = 0, count = 0; next < total || count;) {
        while (next < total && ranges[next].start <= now + INSTANT)
            present[count++] = ranges[next++];
        double change = next < total ? ranges[next].start : INFINITY;
        count = let_leave(present, count, now, &change);
        if (count)
            put_cue(sink->stream, now, change, present, count);
        now = change;
    }
    free(present);
    return ET_OK;
}

const et_format et_format_vtt = {"vtt", ".vtt", ET_ONE_SOURCE, .write = write_vtt};
