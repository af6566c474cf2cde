/* Kept results: all that was analysed, without names, for `export` to read. */
#include "output/formats.h"

static int write_results(et_sink *sink, et_cast *cast)
{
    et_results *merged;
    int status = et_results_create(&merged, sink->log);
    for (int i = 0; !status && i < cast->reels.count; i++) {
        const et_reel *reel = &cast->reels.items[i];
        et_results *from;
        status = et_cast_results(cast, reel->kept, &from);
        if (!status)
            status = et_results_copy(merged, from, &reel->source);
    }
    if (!status)
        status = et_results_save(merged, fileno(sink->stream), sink->path);
    et_results_close(&merged);
    return status;
}

const et_format et_format_results = {"results", ".results", ET_VIEWS | ET_PRIVATE,
                                     .write = write_results};
