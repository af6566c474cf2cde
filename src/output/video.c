/* The input once more, with its faces marked or, in a redaction, hidden. */
#include "base/log.h"
#include "base/spool.h"
#include "output/annotate.h"
#include "output/curtain.h"
#include "output/formats.h"

#include <math.h>

typedef struct painter {
    const et_sink *sink;
    const et_footage *source;
    int64_t frames;
    et_curtain curtain;
    et_annotator *annotator;
    et_replay replay;
    et_answer answer; /* the first that has not been drawn */
} painter;

static int annotate(painter *p, et_canvas *canvas)
{
    int status = ET_OK;
    while (!status && p->answer.frame < canvas->number)
        status = et_replay_next(&p->replay, &p->answer);
    if (status == ET_END)
        p->answer.frame = INT64_MAX;
    else if (status)
        return status;
    return p->answer.frame == canvas->number ? et_annotator_draw(p->annotator, canvas, &p->answer)
                                             : ET_OK;
}

static int paint(void *opaque, et_canvas *canvas)
{
    painter *p = opaque;
    const et_job *job = p->sink->job;
    const double share = fmin(1, (double)++p->frames / (double)p->source->frames);
    if (job->on_progress)
        job->on_progress(job->opaque, &(et_progress){p->sink->path, share, p->frames});
    return p->annotator ? annotate(p, canvas) : et_curtain_draw(&p->curtain, canvas);
}

static int rewrite(painter *p)
{
    const et_sink *sink = p->sink;
    const et_fd_path spool = et_path_of(sink->spool);
    const et_reader_settings input = {
        .input = *p->source->path ? p->source->path : spool.text,
        .start = p->source->start,
        .end = p->source->end,
        .threads = sink->threads,
        .source = sink->job->source,
        .stop = sink->job->stop,
        .log = *sink->log,
    };
    const et_writer_settings output = {
        .path = sink->path,
        .fd = sink->file.fd,
        .format = sink->container,
        .threads = sink->threads,
        .paint = paint,
        .opaque = p,
        .stop = sink->job->stop,
        .log = *sink->log,
    };
    const int status = et_rewrite(&input, &output);
    if (status == ET_ERR_STOPPED && p->frames) {
        et_say(sink->log, ET_LOG_WARNING, "%s: ends early, after %lld of %lld frames", sink->path,
               (long long)p->frames, (long long)p->source->frames);
        return ET_OK;
    }
    return status == ET_ERR_DAMAGED && !p->source->whole ? ET_OK : status;
}

static int write_video(et_sink *sink, et_cast *cast)
{
    const et_reel *reel = cast->reels.items;
    if (et_stop_requested(&sink->job->stop))
        return et_fail(sink->log, ET_ERR_STOPPED, "%s: not written", sink->path);
    if (!*reel->source.path && sink->spool <= 0)
        return et_fail(sink->log, ET_ERR_NOT_FOUND, "%s: its input came from a pipe, and is gone",
                       sink->path);
    const et_replay start = {.cast = cast, .reel = reel};
    painter p = {sink, &reel->source, .curtain = {sink, .replay = start}, .replay = start,
                 .answer.frame = -1};
    int status = sink->redaction ? ET_OK : et_annotator_open(&p.annotator, sink->log);
    if (!status)
        status = rewrite(&p);
    et_annotator_close(&p.annotator);
    et_replay_free(&p.replay);
    et_curtain_free(&p.curtain);
    return status;
}

const et_format et_format_video = {"video", "", ET_ONE_SOURCE | ET_PIXELS, .write = write_video};
