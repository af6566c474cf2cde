#include <eigentrack/stream.h>

#include "base/log.h"
#include "pipeline/context.h"
#include "track/follower.h"
#include "track/namer.h"

#include <stdlib.h>

struct et_stream {
    const et_log *log;
    et_follower *follower;
    et_namer *namer;
    int64_t sent;
    double time;
    bool flushed;
    int failure; /* after one, the halves may be out of step, so it stands */
};

void et_stream_settings_default(et_stream_settings *settings)
{
    *settings = (et_stream_settings){0};
}

int et_stream_open(et_stream **stream, et_context *context, const et_stream_settings *settings)
{
    et_stream *s = *stream = calloc(1, sizeof *s);
    if (!s)
        return ET_ERR_MEMORY;
    s->log = et_context_log(context);
    s->time = -INFINITY;
    const et_parts *parts = et_context_parts(context);
    const et_namer_settings naming = {ET_FOR_ANSWERS, settings->live,
                                      .thorough = settings->thorough};
    int status = et_follower_open(&s->follower, parts, "the stream", settings, false);
    if (!status)
        status = et_namer_open(&s->namer, parts, &naming);
    if (status)
        et_stream_close(stream);
    return status;
}

void et_stream_close(et_stream **stream)
{
    if (!*stream)
        return;
    et_namer_close(&(*stream)->namer);
    et_follower_close(&(*stream)->follower);
    free(*stream);
    *stream = NULL;
}

static int pass_scenes(et_stream *stream, int status)
{
    for (et_scene scene; !status && et_follower_receive(stream->follower, &scene);)
        status = et_namer_send(stream->namer, &scene);
    return stream->failure = status;
}

int et_stream_send(et_stream *stream, const et_image *image, double time)
{
    if (stream->failure)
        return stream->failure;
    if (stream->flushed)
        return et_fail(stream->log, ET_ERR_ARGUMENT, "a frame was sent to a flushed stream");
    if (!isfinite(time) || time < stream->time)
        return et_fail(stream->log, ET_ERR_ARGUMENT, "a frame's time of %g s follows one of %g s",
                       time, stream->time);
    et_frame frame = {.number = stream->sent, .time = time};
    const int status = et_picture_copy_image(&frame.picture, image);
    if (status == ET_ERR_MEMORY)
        return status;
    if (status)
        return et_fail(stream->log, status, "cannot take an image of %d by %d pixels: %s",
                       image->width, image->height, et_status_text(status));
    stream->sent++;
    stream->time = time;
    return pass_scenes(stream, et_follower_send(stream->follower, &frame));
}

int et_stream_flush(et_stream *stream)
{
    if (stream->failure || stream->flushed)
        return stream->failure;
    stream->flushed = true;
    const int status = pass_scenes(stream, et_follower_flush(stream->follower));
    return stream->failure = status ? status : et_namer_flush(stream->namer);
}

int et_stream_receive(et_stream *stream, et_answer *answer)
{
    return stream->failure ? stream->failure : et_namer_receive(stream->namer, answer);
}
