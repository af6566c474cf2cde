/* The few bytes of media that we parse ourselves: EXIF, the heads of NAL units, and URLs. */
#include <eigentrack/live.h>

#include "video/orientation.h"
#include "video/skipper.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_units(const uint8_t *data, int size, enum AVCodecID id, int header_size)
{
    const AVCodecParameters codec = {.codec_id = id,
                                     .field_order = AV_FIELD_PROGRESSIVE,
                                     .extradata = (uint8_t *)data,
                                     .extradata_size = header_size};
    et_skipper skipper;
    et_skipper_start(&skipper, &codec);
    for (int at = 0; at < size && at < 2 * ET_SKIPPER_PENDING; at++) {
        const AVPacket packet = {
            .data = (uint8_t *)data + at, .size = size - at, .pts = data[at], .flags = !at};
        et_skipper_skips(&skipper, &packet, data[at] / 30.0, true);
    }
    for (et_spare spare; et_skipper_take_before(&skipper, INT64_MAX, &spare);)
        ;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (et_exif_orientation(data, size) > (ET_TRANSPOSE | ET_MIRROR | ET_FLIP))
        abort();
    for (int header_size = 0; header_size <= 1; header_size++) {
        read_units(data, (int)size, AV_CODEC_ID_H264, header_size * (int)size);
        read_units(data, (int)size, AV_CODEC_ID_HEVC, header_size * (int)size);
    }
    char *text = strndup((const char *)data, size);
    if (text && et_input_is_url(text))
        (void)et_input_is_live(text);
    free(text ? et_input_label(text) : NULL);
    free(text);
    return 0;
}
