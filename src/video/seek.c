#include "video/seek.h"

#include "base/log.h"

#include <math.h>

/* Elsewhere a packet may be one field, a hidden frame, or two frames. */
static bool packets_are_frames(const AVCodecParameters *codec)
{
    const AVCodecDescriptor *descriptor = avcodec_descriptor_get(codec->codec_id);
    switch (codec->codec_id) {
    case AV_CODEC_ID_H264: return codec->field_order == AV_FIELD_PROGRESSIVE;
    case AV_CODEC_ID_HEVC:
    case AV_CODEC_ID_VP9:
    case AV_CODEC_ID_AV1:
    case AV_CODEC_ID_MPEG2VIDEO: return true;
    default: return descriptor && descriptor->props & AV_CODEC_PROP_INTRA_ONLY;
    }
}

static bool is_shown(const AVPacket *packet)
{
    return !(packet->flags & AV_PKT_FLAG_DISCARD);
}

static int count_shown_before(const et_packets *queue, int64_t pts)
{
    int count = 0;
    for (int i = 0; i < queue->all.count; i++) {
        const AVPacket *packet = queue->all.items[i];
        count += is_shown(packet) && packet->pts != AV_NOPTS_VALUE && packet->pts < pts;
    }
    return count;
}

/* Keeps what may still be heard, so that hours of sound do not pile up. */
static void drop_early_audio(et_demuxer *demuxer)
{
    if (demuxer->newest - demuxer->origin < demuxer->settings.start - 1)
        et_packets_clear(&demuxer->audio);
}

/* The entry of the last key frame but `back` that is decoded before the start; or -1. */
static int find_key(const et_demuxer *demuxer, int back)
{
    AVStream *video = demuxer->video;
    const double ticks = (demuxer->origin + demuxer->settings.start) / av_q2d(video->time_base);
    int at = av_index_search_timestamp(video, llrint(fmin(ticks, 1e18)), AVSEEK_FLAG_BACKWARD);
    for (; at > 0 && back;
         back -= !!(avformat_index_get_entry(video, at)->flags & AVINDEX_KEYFRAME))
        at--;
    return back ? -1 : at;
}

/* An MP4's index lists every frame, so those far before the start need not even be read. Replaces
 * `key`, which has just been read, with a later key frame, and counts the frames before that. The
 * index has decoding times only, so the jump stays a group short. */
static int jump(et_demuxer *demuxer, AVPacket *key, int64_t *number)
{
    AVStream *video = demuxer->video;
    if (!et_demuxer_is(demuxer, "mov") || !demuxer->port.regular)
        return ET_OK;
    const int target = find_key(demuxer, 1), before = find_key(demuxer, 2);
    if (before < 0 || target >= video->nb_frames || /* as in a file of fragments */
        avformat_index_get_entry(video, before)->timestamp <= key->dts ||
        av_seek_frame(demuxer->format, video->index,
                      avformat_index_get_entry(video, target)->timestamp, AVSEEK_FLAG_BACKWARD) < 0)
        return ET_OK;
    av_packet_unref(key);
    int at = et_demuxer_read_new(demuxer, key) ? target : -1;
    while (at >= 0 && avformat_index_get_entry(video, at)->pos != key->pos)
        at--;
    if (at < 0 && et_stop_requested(&demuxer->settings.stop))
        return ET_ERR_STOPPED;
    if (at < 0)
        return et_fail(&demuxer->settings.log, ET_ERR_DAMAGED,
                       "%s: damaged or cut off before the start time", demuxer->name);
    for (*number = 0; at--;)
        *number += !(avformat_index_get_entry(video, at)->flags & AVINDEX_DISCARD_FRAME);
    return ET_OK;
}

int et_seek(et_demuxer *demuxer, int64_t *number, int64_t *pts)
{
    const double start = demuxer->settings.start;
    *pts = INT64_MIN;
    if (start <= 0 || isnan(demuxer->origin) || !packets_are_frames(demuxer->video->codecpar))
        return ET_OK;
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return ET_ERR_MEMORY;
    et_packets *group = &demuxer->ahead; /* from the latest key frame on */
    int64_t first_pts = AV_NOPTS_VALUE;
    int status = ET_OK;
    for (bool go_on = true; go_on && !status && et_demuxer_read_new(demuxer, packet);) {
        const bool key = packet->flags & AV_PKT_FLAG_KEY;
        const double time = et_demuxer_time(demuxer, demuxer->video, packet->pts);
        if (!group->all.count && key)
            first_pts = packet->pts;
        /* Frames that precede the first key frame may decode or not. */
        const bool certain = first_pts != AV_NOPTS_VALUE && !isnan(time) &&
                             (packet->pts >= first_pts || !is_shown(packet));
        if (certain && key && time <= start && group->all.count) {
            *number += count_shown_before(group, INT64_MAX);
            if (*pts == INT64_MIN)
                status = jump(demuxer, packet, number);
            *pts = packet->pts;
            et_packets_clear(group);
            drop_early_audio(demuxer);
        }
        go_on = certain && !(et_demuxer_time(demuxer, demuxer->video, packet->dts) > start);
        if (!status)
            status = et_packets_push(group, packet);
    }
    *number += count_shown_before(group, *pts); /* the leading frames of an open group */
    av_packet_free(&packet);
    return status;
}
