#include "pipeline/live_outputs.h"

#include "base/log.h"
#include "output/formats.h"
#include "pipeline/context.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MS = 100 };

static int make_snapshot_folder(const et_running *run)
{
    const char *folder = run->job->live.snapshots;
    if (!folder || ((!mkdir(folder, 0700) || errno == EEXIST) && et_is_folder(folder) &&
                    !access(folder, W_OK)))
        return ET_OK;
    return et_fail(run->log, ET_ERR_IO, "%s: cannot save snapshots there: %s", folder,
                   strerror(errno));
}

int et_live_outputs_open(et_live_outputs *outputs, et_running *run, et_stop stop)
{
    *outputs = (et_live_outputs){
        .run = run,
        .stop = stop,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .writers = calloc((size_t)run->outputs.count, sizeof(et_writer *)),
    };
    int status = outputs->writers ? ET_OK : ET_ERR_MEMORY;
    for (int i = 0; !status && i < run->outputs.count; i++)
        status = et_sink_open(&run->outputs.sinks[i]);
    if (!status && run->outputs.traits & ET_PIXELS)
        status = et_annotator_open(&outputs->annotator, run->log);
    return status ? status : make_snapshot_folder(run);
}

int et_live_outputs_close(et_live_outputs *outputs)
{
    int failure = ET_OK;
    for (int i = 0; outputs->writers && i < outputs->run->outputs.count; i++) {
        const bool sound = outputs->writers[i] && !outputs->run->outputs.sinks[i].status;
        const int status = sound ? et_writer_finish(outputs->writers[i]) : ET_OK;
        if (status != ET_OK && status != ET_END && status != ET_ERR_STOPPED)
            failure = status;
        et_writer_close(&outputs->writers[i]);
    }
    free((void *)outputs->writers);
    et_annotator_close(&outputs->annotator);
    return failure;
}

static int descriptor(const et_sink *sink)
{
    return et_sink_is_stdout(sink) ? STDOUT_FILENO : sink->file.fd;
}

bool et_live_pipe_closed(const et_live_outputs *outputs)
{
    const et_outputs *all = &outputs->run->outputs;
    struct pollfd standard = {.fd = STDOUT_FILENO};
    for (int i = 0; i < all->count; i++)
        if (et_sink_is_stdout(&all->sinks[i]))
            return poll(&standard, 1, 0) > 0 && standard.revents & (POLLERR | POLLHUP);
    return false;
}

/* Waits here, where a stop is heeded, and not in a write, for a reader that has fallen behind. */
static int wait_for_room(const et_live_outputs *outputs, et_sink *sink)
{
    struct pollfd wanted = {.fd = descriptor(sink), .events = POLLOUT};
    while (!sink->status && poll(&wanted, 1, POLL_MS) <= 0)
        if (et_stop_requested(&outputs->stop))
            sink->status = ET_ERR_STOPPED;
    return sink->status;
}

static int begin(et_live_outputs *outputs)
{
    const et_outputs *all = &outputs->run->outputs;
    int failure = ET_OK;
    for (int i = 0; !outputs->begun && i < all->count; i++)
        if ((all->sinks[i].status = et_sink_begin(&all->sinks[i], true)))
            failure = all->sinks[i].status;
    outputs->begun = true;
    return failure;
}

static int paint(void *opaque, et_canvas *canvas)
{
    const et_live_outputs *outputs = opaque;
    return et_annotator_draw(outputs->annotator, canvas, outputs->answer);
}

static int put_video(et_live_outputs *outputs, int index, const et_frame *frame, double rate)
{
    const et_running *run = outputs->run;
    et_sink *sink = &run->outputs.sinks[index];
    et_writer **writer = &outputs->writers[index];
    const et_writer_settings settings = {.path = sink->path,
                                         .fd = descriptor(sink),
                                         .format = sink->container,
                                         .threads = et_context_threads(run->context),
                                         .paint = paint,
                                         .opaque = outputs,
                                         .stop = outputs->stop,
                                         .log = *run->log};
    if (!sink->status && !*writer)
        sink->status = et_writer_open(writer, &settings, rate);
    if (!sink->status)
        sink->status = et_writer_send(*writer, frame);
    return sink->status;
}

int et_live_put_frame(et_live_outputs *outputs, const char *source, const et_frame *frame,
                      const et_answer *answer, double rate)
{
    const et_outputs *all = &outputs->run->outputs;
    pthread_mutex_lock(&outputs->lock);
    outputs->answer = answer;
    int status = begin(outputs);
    for (int i = 0; !status && i < all->count; i++)
        if (all->sinks[i].format->frame && !(status = wait_for_room(outputs, &all->sinks[i])))
            status = et_sink_frame(&all->sinks[i], source, answer);
    for (int i = 0; !status && i < all->count; i++)
        if (all->sinks[i].format == &et_format_video)
            status = put_video(outputs, i, frame, rate);
    pthread_mutex_unlock(&outputs->lock);
    return status;
}

int et_live_put_event(et_live_outputs *outputs, const et_event *event)
{
    const et_outputs *all = &outputs->run->outputs;
    int status = ET_OK;
    pthread_mutex_lock(&outputs->lock);
    for (int i = 0; !status && i < all->count; i++)
        if (all->sinks[i].format == &et_format_events && !(status = begin(outputs)) &&
            !(status = wait_for_room(outputs, &all->sinks[i])))
            status = et_sink_event(&all->sinks[i], event);
    pthread_mutex_unlock(&outputs->lock);
    return status;
}

int et_live_snapshot(const et_running *run, const et_frame *frame, int source, struct timespec at,
                     char **path)
{
    et_date date = et_date_of(at);
    for (char *colon; (colon = strchr(date.text, ':'));)
        *colon = '-'; /* which every file system takes */
    if (asprintf(path, "%s/%s-%d.jpg", run->job->live.snapshots, date.text, source) < 0) {
        *path = NULL;
        return ET_ERR_MEMORY;
    }
    et_atomic file;
    et_writer *writer = NULL;
    int status = et_atomic_open(&file, *path, 0600, true, run->log);
    const et_writer_settings settings = {.path = *path, .fd = file.fd, .log = *run->log};
    if (!status && !(status = et_writer_open(&writer, &settings, 1)) &&
        !(status = et_writer_send(writer, frame)) && !(status = et_writer_finish(writer)))
        status = et_atomic_publish(&file);
    et_writer_close(&writer);
    et_atomic_close(&file);
    if (status) {
        free(*path);
        *path = NULL;
    }
    return status;
}
