/* Who appears when, as CSV: one row for each stretch that a person is on screen. */
#include "output/formats.h"
#include "output/text.h"

#include <inttypes.h>

static void put_range(FILE *out, const char *source, const et_range *range)
{
    const et_member *member = range->member;
    et_put_cells(out, (const char *[]){source, member->person, et_member_name(member)}, 3);
    fprintf(out, "%.3f,%.3f,%.3f,%" PRId64 ",%" PRId64 "\n", range->start, range->end,
            range->end - range->start, range->first_frame, range->last_frame);
}

static int write_ranges(et_sink *sink, et_cast *cast)
{
    fputs("source,person,name,start,end,duration,first_frame,last_frame\n", sink->stream);
    for (int s = 0; s < cast->reels.count; s++) {
        const et_reel *reel = &cast->reels.items[s];
        for (int i = 0; i < reel->range_count; i++)
            put_range(sink->stream, reel->source.name, &cast->ranges.items[reel->first_range + i]);
    }
    return ET_OK;
}

const et_format et_format_ranges = {"ranges", ".ranges.csv", .write = write_ranges};
