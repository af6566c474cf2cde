#include "video/skipper.h"

#include "base/util.h"

#include <math.h>

#define LONGEST_GAP 0.13  /* seconds from one decoded frame to the next */
#define SURPRISE 2.0      /* a packet this many times its peers' size may hold a cut */
#define MILD_SURPRISE 1.2 /* and so may this, if it is also... */
#define FRESH_SHARE 0.3   /* ...this share of a key frame, as happens amid fast motion */
#define MEMORY 0.25       /* the weight of a new packet in a running mean */

void et_skipper_start(et_skipper *skipper, const AVCodecParameters *codec)
{
    const bool hevc = codec->codec_id == AV_CODEC_ID_HEVC;
    const bool progressive = codec->field_order == AV_FIELD_PROGRESSIVE;
    *skipper = (et_skipper){
        .active = hevc || (codec->codec_id == AV_CODEC_ID_H264 && progressive),
        .hevc = hevc,
        .newest = INT64_MIN,
    };
    const int length_at = hevc ? 21 : 4; /* in an hvcC or avcC record */
    if (codec->extradata_size > length_at && codec->extradata[0] == 1) {
        skipper->length_size = (codec->extradata[length_at] & 3) + 1;
        skipper->top_layer = hevc ? codec->extradata[length_at] >> 3 & 7 : 0;
    }
}

/* Moves `at` past the next NAL unit's header, and returns that header's two bytes, or NULL. */
static const uint8_t *next_unit(const et_skipper *skipper, const AVPacket *packet, size_t *at)
{
    const size_t size = (size_t)packet->size;
    size_t length = 2;
    if (skipper->length_size) {
        length = 0;
        for (int i = 0; i < skipper->length_size && *at < size; i++)
            length = length << 8 | packet->data[(*at)++];
    } else {
        const uint8_t *code = memmem(packet->data + *at, size - *at, "\0\0\1", 3);
        *at = code ? (size_t)(code - packet->data) + 3 : size;
    }
    if (length < 2 || length > size - *at)
        return NULL;
    *at += length;
    return packet->data + *at - length;
}

/* Whether the packet holds a picture that nothing refers to, and no parameters ahead of it. */
static bool is_disposable(et_skipper *skipper, const AVPacket *packet)
{
    enum { H264_SLICE = 1, H264_SEI = 6, H264_DELIMITER = 9 };
    enum { HEVC_LAST_TRAILING = 5, HEVC_VPS = 32, HEVC_DELIMITER = 35, HEVC_SEI = 39 };
    size_t at = 0;
    for (const uint8_t *unit; (unit = next_unit(skipper, packet, &at));) {
        const int type = skipper->hevc ? unit[0] >> 1 : unit[0] & 31;
        if (skipper->hevc && type == HEVC_VPS && unit + 3 < packet->data + packet->size)
            skipper->top_layer = (unit[3] >> 1 & 7) + 1;
        if (skipper->hevc && type != HEVC_DELIMITER && type != HEVC_SEI) {
            /* Even types are unused only by their own temporal layer and those below. */
            const int layer = unit[1] & 7;
            skipper->top_layer = ET_MAX(skipper->top_layer, layer);
            return type <= HEVC_LAST_TRAILING && type % 2 == 0 && layer == skipper->top_layer;
        }
        if (!skipper->hevc && type != H264_DELIMITER && type != H264_SEI)
            return unit[0] == H264_SLICE; /* with a nal_ref_idc of 0 */
    }
    return false;
}

static bool surprises(double *mean, int size)
{
    const bool surprising = size > SURPRISE * *mean;
    *mean += (size - *mean) * (*mean > 0 ? MEMORY : 1);
    return surprising;
}

static bool may_hold_cut(et_skipper *skipper, const AVPacket *anchor)
{
    if (anchor->flags & AV_PKT_FLAG_KEY) {
        skipper->key_size = anchor->size;
        return true;
    }
    const bool fresh =
        anchor->size > FRESH_SHARE * skipper->key_size &&
        anchor->size > MILD_SURPRISE * fmin(skipper->anchor_size, skipper->last_anchor_size);
    skipper->last_anchor_size = anchor->size;
    return surprises(&skipper->anchor_size, anchor->size) || fresh;
}

/* Seconds between the decoded frames on either side of `time`; infinite if one is missing. */
static double gap_around(const et_skipper *skipper, double time)
{
    double before = -INFINITY, after = INFINITY;
    for (unsigned i = 0; i < ET_MIN(skipper->decoded_count, ET_SKIPPER_RECENT); i++) {
        const double other = skipper->decoded[i];
        if (other <= time)
            before = fmax(before, other);
        if (other >= time)
            after = fmin(after, other);
    }
    return after > before ? after - before : INFINITY;
}

static void remember(et_skipper *skipper, et_spare spare)
{
    int at = skipper->pending_count++;
    for (; at > 0 && skipper->pending[at - 1].pts > spare.pts; at--)
        skipper->pending[at] = skipper->pending[at - 1];
    skipper->pending[at] = spare;
}

bool et_skipper_skips(et_skipper *skipper, const AVPacket *packet, double time, bool may_skip)
{
    skipper->active &= packet->pts != AV_NOPTS_VALUE;
    skipper->keyed |= packet->flags & AV_PKT_FLAG_KEY;
    if (!skipper->active || !skipper->keyed)
        return false;

    const bool disposable = is_disposable(skipper, packet);
    const bool shown = !(packet->flags & AV_PKT_FLAG_DISCARD);
    bool skip = false;
    if (packet->pts > skipper->newest) {
        skipper->newest = packet->pts;
        skipper->eventful = may_hold_cut(skipper, packet);
    } else if (disposable && shown && skipper->pending_count < ET_SKIPPER_PENDING) {
        skipper->eventful |= surprises(&skipper->spare_size, packet->size);
        skip = may_skip && !skipper->eventful && gap_around(skipper, time) <= LONGEST_GAP;
        remember(skipper, (et_spare){packet->pts, skip});
    }
    if (shown && !skip)
        skipper->decoded[skipper->decoded_count++ % ET_SKIPPER_RECENT] = time;
    return skip;
}

bool et_skipper_take_before(et_skipper *skipper, int64_t pts, et_spare *spare)
{
    while (skipper->pending_count && skipper->pending[0].pts <= pts) {
        *spare = skipper->pending[0];
        memmove(skipper->pending, skipper->pending + 1,
                (size_t)--skipper->pending_count * sizeof *spare);
        if (spare->pts < pts)
            return true;
    }
    return false;
}
