#include "video/libav.h"

#include "base/log.h"

#include <pthread.h>

static void silence(void)
{
    if (av_log_get_level() == AV_LOG_INFO)
        av_log_set_level(AV_LOG_QUIET);
}

void et_av_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence);
}

int et_av_status(int result, int otherwise)
{
    switch (result) {
    case AVERROR(ENOMEM): return ET_ERR_MEMORY;
    case AVERROR(ENOENT): return ET_ERR_NOT_FOUND;
    case AVERROR(EPIPE): return ET_END;
    case AVERROR_EXIT: return ET_ERR_STOPPED;
    case AVERROR_INVALIDDATA: return ET_ERR_FORMAT;
    default: return result >= 0 ? ET_OK : otherwise;
    }
}

int et_av_fail(const et_log *log, int result, const char *name, const char *what)
{
    const int status = et_av_status(result, ET_ERR_IO);
    if (status < ET_ERR_MEMORY && status != ET_ERR_STOPPED)
        et_say(log, ET_LOG_ERROR, "%s: %s: %s", name, what, av_err2str(result));
    return status;
}

const int32_t *et_av_stream_matrix(const AVStream *stream)
{
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
    const AVPacketSideData *side =
        av_packet_side_data_get(stream->codecpar->coded_side_data,
                                stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const uint8_t *data = side ? side->data : NULL;
    const size_t size = side ? side->size : 0;
#else
    size_t size = 0;
    const uint8_t *data = av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
#endif
    return size >= 9 * sizeof(int32_t) ? (const int32_t *)data : NULL;
}

enum AVFieldOrder et_av_field_order(const AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool interlaced = frame->flags & AV_FRAME_FLAG_INTERLACED;
    const bool top_first = frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    const bool interlaced = frame->interlaced_frame, top_first = frame->top_field_first;
#endif
    if (!interlaced)
        return AV_FIELD_PROGRESSIVE;
    return top_first ? AV_FIELD_TT : AV_FIELD_BB;
}

void et_av_set_field_order(AVFrame *frame, enum AVFieldOrder order)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    frame->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
    frame->flags |= (order != AV_FIELD_PROGRESSIVE ? AV_FRAME_FLAG_INTERLACED : 0) |
                    (order == AV_FIELD_TT ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame->interlaced_frame = order != AV_FIELD_PROGRESSIVE;
    frame->top_field_first = order == AV_FIELD_TT;
#endif
}

int64_t et_av_frame_duration(const AVFrame *frame)
{
#if LIBAVUTIL_VERSION_MAJOR >= 58
    return frame->duration;
#else
    return frame->pkt_duration;
#endif
}
