/* What differs from FFmpeg 5.1 to 8, and the glue between its conventions and ours. */
#ifndef ET_VIDEO_LIBAV_H
#define ET_VIDEO_LIBAV_H

#include <eigentrack/common.h>

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#if LIBAVFORMAT_VERSION_MAJOR >= 61
typedef const uint8_t *et_av_written; /* what an AVIOContext's write callback is handed */
#else
typedef uint8_t *et_av_written;
#endif

/* Silences FFmpeg's log, unless the program has chosen a level for it. Call before any work. */
void et_av_start(void);

/* The et_status for an FFmpeg result; `otherwise` for errors that have none of their own. */
int et_av_status(int result, int otherwise);

/* Logs "name: what: FFmpeg's reason" where the status calls for a line, and returns the status. */
int et_av_fail(const et_log *log, int result, const char *name, const char *what);

/* The display matrix, or NULL. */
const int32_t *et_av_stream_matrix(const AVStream *stream);

/* AV_FIELD_PROGRESSIVE, AV_FIELD_TT or AV_FIELD_BB. */
enum AVFieldOrder et_av_field_order(const AVFrame *frame);
void et_av_set_field_order(AVFrame *frame, enum AVFieldOrder order);

/* In the time base of the frame's stream; 0 when unknown. */
int64_t et_av_frame_duration(const AVFrame *frame);

#endif
