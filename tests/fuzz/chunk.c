/* Writes every format that plays frames back, from a chunk of kept results. */
#include "output/formats.h"

#include <math.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int label_all(void *opaque, const et_track_list *tracks)
{
    (void)opaque;
    int status = ET_OK;
    for (int i = 0; !status && i < tracks->count; i++)
        status = tracks->label(tracks->opaque, i, &(et_label){"Ada", true, .distance = NAN});
    return status;
}

static void write_all(et_cast *cast)
{
    static const char *const outputs[] = {"jsonl:/dev/null", "csv:/dev/null",  "mot:/dev/null",
                                          "ass:/dev/null",   "cvat:/dev/null", "doubts:/dev/null"};
    const et_job job = {0};
    for (int i = 0; i < ET_COUNT(outputs); i++) {
        et_sink sink = {.job = &job};
        if (et_sink_choose(&sink, outputs[i]) || et_sink_open(&sink) || et_sink_begin(&sink, false))
            abort();
        et_sink_write(&sink, cast);
        et_sink_close(&sink);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const et_footage source = {1, "a", "", "", {640, 360, 1, 25}, .frames = 3, .last_frame = 2};
    et_cast cast = {0};
    int status = et_results_create(&cast.own, NULL);
    if (!status)
        status = et_results_add_chunk(cast.own, 1, 0, &(et_bytes){(uint8_t *)data, (int)size, 0});
    for (int track = 0; !status && track < 2; track++)
        status = et_results_add_track(cast.own, 1, &(et_appearance){track, .last_frame = 2}, false);
    const et_labeller labeller = {.settle = label_all, .recipe = ""};
    if (status || et_cast_add(&cast, &source, NULL, &labeller) || et_cast_settle(&cast, &labeller))
        abort();
    write_all(&cast);
    et_results_close(&cast.own);
    et_cast_close(&cast);
    return 0;
}
