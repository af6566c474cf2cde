/* Who appears when, as one JSON document: the people with their totals, and each source with its
 * ranges. */
#include "output/formats.h"
#include "output/text.h"

#include <inttypes.h>

static void begin_item(FILE *out, int index, const et_member *member)
{
    fputs(index ? ",\n  {\"person\":" : "\n  {\"person\":", out);
    et_put_json(out, member->person);
    fputs(",\"name\":", out);
    et_put_json(out, et_member_name(member));
}

static void put_reel(FILE *out, const et_cast *cast, const et_reel *reel)
{
    const et_footage *source = &reel->source;
    fputs("\n {\"source\":", out);
    et_put_json(out, source->name);
    fprintf(out,
            ",\"photo\":%s,\"width\":%d,\"height\":%d,\"frames\":%" PRId64
            ",\"start\":%.3f,\"end\":%.3f,\"whole\":%s,\"ranges\":[",
            source->facts.still ? "true" : "false", source->facts.width, source->facts.height,
            source->frames, source->first_time, et_footage_finish(source),
            source->whole ? "true" : "false");
    for (int i = 0; i < reel->range_count; i++) {
        const et_range *range = &cast->ranges.items[reel->first_range + i];
        begin_item(out, i, range->member);
        fprintf(out,
                ",\"start\":%.3f,\"end\":%.3f,\"first_frame\":%" PRId64 ",\"last_frame\":%" PRId64
                "}",
                range->start, range->end, range->first_frame, range->last_frame);
    }
    fputs("]}", out);
}

void et_put_cast_json(FILE *out, const et_cast *cast)
{
    fputs("{\"people\":[", out);
    for (int i = 0; i < cast->people.count; i++) {
        const et_member *member = cast->people.items[i];
        begin_item(out, i, member);
        fprintf(out, ",\"seconds\":%.3f,\"photos\":%d}", member->seconds, member->photos);
    }
    fputs("],\n\"sources\":[", out);
    for (int i = 0; i < cast->reels.count; i++) {
        if (i)
            fputc(',', out);
        put_reel(out, cast, &cast->reels.items[i]);
    }
    fputs("]}\n", out);
}

static int write_json(et_sink *sink, et_cast *cast)
{
    et_put_cast_json(sink->stream, cast);
    return ET_OK;
}

const et_format et_format_json = {"json", ".json", .write = write_json};
