/* Reading packets: timeouts, clocks that jump, and files that end too soon. */
#include "base/log.h"
#include "video/demuxer.h"
#include "video/source.h"

#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>
#include <libavutil/time.h>
#include <math.h>

/* In seconds. */
#define JUMP_BACK 0.5
#define JUMP_FORWARD 10.0 /* only in formats whose clock may be reset; elsewhere it is a pause */
#define MISSING_TAIL 1.0

int et_demuxer_interrupts(void *opaque)
{
    et_demuxer *demuxer = opaque;
    demuxer->timed_out |= demuxer->deadline > 0 && et_now() > demuxer->deadline;
    return demuxer->timed_out || et_stop_requested(&demuxer->settings.stop);
}

void et_demuxer_allow_time(et_demuxer *demuxer)
{
    if (!demuxer->port.io)
        demuxer->deadline = et_now() + et_source_timeout(&demuxer->settings);
}

int et_demuxer_cause(const et_demuxer *demuxer, int error)
{
    if (et_stop_requested(&demuxer->settings.stop))
        return AVERROR_EXIT;
    if (demuxer->timed_out)
        return AVERROR(ETIMEDOUT);
    if (demuxer->port.io && demuxer->port.io->error)
        return demuxer->port.io->error;
    return error;
}

/* Shifts the packet so that its stream goes on from where it was, if its clock has jumped. */
static int close_jumps(et_demuxer *demuxer, const AVStream *stream, AVPacket *packet)
{
    while (demuxer->reached.count <= stream->index)
        if (!ET_APPEND(&demuxer->reached, NAN))
            return AVERROR(ENOMEM);
    const double tick = av_q2d(stream->time_base);
    double *reached = &demuxer->reached.items[stream->index];
    if (packet->dts != AV_NOPTS_VALUE) {
        double at = (double)packet->dts * tick + demuxer->shift;
        const bool resets = demuxer->format->iformat->flags & AVFMT_TS_DISCONT;
        if (at < *reached - JUMP_BACK ||
            (resets && at > *reached && at > demuxer->newest + JUMP_FORWARD)) {
            demuxer->shift += *reached - at;
            at = *reached;
        }
        /* A duration is a guess, and a wrong one must not look like a jump. */
        const double lasts = (double)packet->duration * tick;
        *reached = at + fmin(lasts, JUMP_BACK / 2);
        demuxer->newest = fmax(demuxer->newest, at + lasts);
    }
    const int64_t ticks = llrint(demuxer->shift / tick);
    if (packet->dts != AV_NOPTS_VALUE)
        packet->dts = av_sat_add64(packet->dts, ticks);
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts = av_sat_add64(packet->pts, ticks);
    return 0;
}

/* These demuxers take a file that was cut off for one that has ended. */
static bool ended_early(const et_demuxer *demuxer)
{
    const AVFormatContext *format = demuxer->format;
    const AVStream *video = demuxer->video;
    int64_t unit;
    if (et_demuxer_is(demuxer, "mpegts") && demuxer->port.io &&
        av_opt_get_int(format->priv_data, "ts_packetsize", 0, &unit) >= 0 && unit > 0)
        return demuxer->port.position % unit && demuxer->port.head[unit == 192 ? 4 : 0] == 0x47;
    if (et_demuxer_is(demuxer, "mov") && demuxer->port.regular) {
        const AVIndexEntry *last =
            avformat_index_get_entry(demuxer->video, avformat_index_get_entries_count(video) - 1);
        return last && last->pos + last->size > demuxer->port.size;
    }
    if (et_demuxer_is(demuxer, "avi") && demuxer->port.regular)
        return demuxer->port.size < (int64_t)AV_RL32(demuxer->port.head + 4) &&
               AV_RL32(demuxer->port.head + 4) != UINT32_MAX;
    return et_demuxer_is(demuxer, "matroska") && demuxer->port.regular &&
           format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
           demuxer->newest + MISSING_TAIL < (double)format->duration / AV_TIME_BASE;
}

/* Returns 1 for a packet of the video, 0 for none, or an error. */
static int read_any(et_demuxer *demuxer, AVPacket *packet)
{
    int error =
        et_demuxer_interrupts(demuxer) ? AVERROR_EXIT : av_read_frame(demuxer->format, packet);
    if (error == AVERROR(EAGAIN))
        return av_usleep(2000);
    if (error < 0)
        return error;
    const AVStream *stream = demuxer->format->streams[packet->stream_index];
    const bool audio = stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
    if (audio || stream == demuxer->video)
        error = close_jumps(demuxer, stream, packet);
    /* Its duration is that of any stream, to when the last packet is shown and not decoded. */
    if (packet->pts != AV_NOPTS_VALUE && et_demuxer_is(demuxer, "matroska"))
        demuxer->newest = fmax(demuxer->newest, ((double)packet->pts + (double)packet->duration) *
                                                    av_q2d(stream->time_base));
    if (error >= 0 && stream == demuxer->video && packet->size)
        return 1;
    if (error >= 0 && audio && demuxer->keeps_audio && et_packets_push(&demuxer->audio, packet))
        error = AVERROR(ENOMEM);
    av_packet_unref(packet);
    return ET_MIN(error, 0);
}

bool et_demuxer_read_new(et_demuxer *demuxer, AVPacket *packet)
{
    if (demuxer->ending)
        return false;
    et_demuxer_allow_time(demuxer);
    int result;
    while (!(result = read_any(demuxer, packet)))
        ;
    if (result < 0) {
        demuxer->ending = et_demuxer_cause(demuxer, result);
        demuxer->damaged |= demuxer->ending == AVERROR_EOF && ended_early(demuxer);
    } else if (demuxer->still) {
        demuxer->ending = AVERROR_EOF;
    }
    return result > 0;
}

bool et_demuxer_read(et_demuxer *demuxer, AVPacket *packet)
{
    return et_packets_pop(&demuxer->ahead, packet) || et_demuxer_read_new(demuxer, packet);
}

double et_demuxer_time(const et_demuxer *demuxer, const AVStream *stream, int64_t timestamp)
{
    if (timestamp == AV_NOPTS_VALUE)
        return NAN;
    const double seconds = (double)timestamp * av_q2d(stream->time_base) - demuxer->origin;
    return round(seconds * 1e6) / 1e6; /* so that a frame at 2 s is not at 1.9999999 */
}
