#include "output/sink.h"

#include "base/log.h"
#include "output/formats.h"
#include "track/results_frames.h"
#include "video/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <string.h>
#include <unistd.h>

/* Where one ending ends another, the longer comes first. */
static const et_format *const formats[] = {
    &et_format_events,  &et_format_jsonl,
    &et_format_ranges,  &et_format_doubts,
    &et_format_csv,     &et_format_json,
    &et_format_html,    &et_format_ass,
    &et_format_vtt,     &et_format_mot,
    &et_format_cvat,    &et_format_otio,
    &et_format_results, NULL,
};

/* A reader of a pipe waits no longer than this for lines that are ready, in seconds. */
static const double FLUSH_INTERVAL = 0.1;

static bool has_ending(const char *path, const char *endings)
{
    const size_t length = strlen(path);
    for (size_t size; *endings; endings += size + (endings[size] == ' ')) {
        size = strcspn(endings, " ");
        if (size <= length && !strncasecmp(path + length - size, endings, size))
            return true;
    }
    return false;
}

static bool choose_container(et_sink *sink, const char *name, size_t length)
{
    if (length >= sizeof sink->container)
        return false;
    (void)snprintf(sink->container, sizeof sink->container, "%.*s", (int)length, name);
    sink->format = &et_format_video;
    if (et_writer_medium(sink->container) == ET_MEDIUM_NONE)
        sink->container[0] = '\0';
    return sink->container[0];
}

static bool choose_by_name(et_sink *sink, const char *name, size_t length)
{
    for (int i = 0; formats[i]; i++) {
        sink->format = formats[i];
        if (strlen(formats[i]->name) == length && !strncasecmp(formats[i]->name, name, length))
            return true;
    }
    return choose_container(sink, name, length);
}

static bool choose_by_ending(et_sink *sink)
{
    for (int i = 0; formats[i]; i++) {
        sink->format = formats[i];
        if (has_ending(sink->path, formats[i]->endings))
            return true;
    }
    const char *dot = strrchr(sink->path, '.');
    return dot && choose_container(sink, dot + 1, strlen(dot + 1));
}

int et_sink_choose(et_sink *sink, const char *output)
{
    const char *colon = strchr(output, ':'), *format = sink->job->format;
    if (colon && colon[1] && choose_by_name(sink, output, (size_t)(colon - output))) {
        sink->path = colon + 1;
        return ET_OK;
    }
    sink->path = output;
    if (!*output)
        return et_fail(sink->log, ET_ERR_ARGUMENT, "an output's name is empty");
    if (!format && et_sink_is_stdout(sink))
        format = et_format_jsonl.name;
    if (format && !choose_by_name(sink, format, strlen(format)))
        return et_fail(sink->log, ET_ERR_ARGUMENT, "%s: no such format; --help lists them", format);
    if (!format && !choose_by_ending(sink))
        return et_fail(sink->log, ET_ERR_ARGUMENT,
                       "%s: no format has this extension; --help lists them", output);
    return ET_OK;
}

int et_sink_fail(const et_sink *sink)
{
    if (errno == EPIPE)
        return ET_END;
    if (errno == EINTR)
        return ET_ERR_STOPPED;
    return et_fail(sink->log, ET_ERR_IO, "%s: cannot write: %s",
                   et_sink_is_stdout(sink) ? "standard output" : sink->path, strerror(errno));
}

/* Notes the sink's first failure, and returns it. */
static int check(et_sink *sink, bool flush)
{
    if (!sink->status && (ferror(sink->stream) || (flush && fflush(sink->stream))))
        sink->status = et_sink_fail(sink);
    return sink->status;
}

static int open_stream(et_sink *sink, int fd)
{
    const int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    sink->stream = copy < 0 ? NULL : fdopen(copy, "w");
    if (sink->stream)
        return ET_OK;
    const int status = et_sink_fail(sink);
    if (copy >= 0)
        close(copy);
    return status;
}

int et_sink_open(et_sink *sink)
{
    sink->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!sink->c_locale)
        return ET_ERR_MEMORY;
    if (et_sink_is_stdout(sink))
        return ET_OK;
    const mode_t mode = sink->format->traits & ET_PRIVATE ? 0600 : 0666;
    return et_atomic_open(&sink->file, sink->path, mode, sink->job->overwrite, sink->log);
}

int et_sink_begin(et_sink *sink, bool live)
{
    const bool file = !et_sink_is_stdout(sink);
    int status = live && file ? et_atomic_publish(&sink->file) : ET_OK;
    if (!status)
        status = open_stream(sink, file ? sink->file.fd : STDOUT_FILENO);
    if (!status && sink->format->begin)
        sink->format->begin(sink);
    sink->live = live;
    return status;
}

int et_sink_frame(et_sink *sink, const char *source, const et_answer *answer)
{
    if (sink->status || !sink->format->frame)
        return sink->status;
    const locale_t callers = uselocale(sink->c_locale);
    sink->format->frame(sink, source, answer);
    uselocale(callers);
    const double now = et_now();
    const bool flush = sink->live || now > sink->flushed + FLUSH_INTERVAL;
    if (flush)
        sink->flushed = now;
    return check(sink, flush);
}

static int stream_frame(void *opaque, const et_reel *reel, const et_answer *answer)
{
    return et_sink_frame(opaque, reel->source.name, answer);
}

int et_sink_reel(et_sink *sink, et_cast *cast, const et_reel *reel)
{
    sink->cast = cast;
    if (!sink->status)
        sink->status = et_replay_all(cast, reel, stream_frame, sink);
    return sink->status;
}

int et_sink_write(et_sink *sink, et_cast *cast)
{
    sink->cast = cast;
    if (sink->format->write) {
        const locale_t callers = uselocale(sink->c_locale);
        sink->status = sink->format->write(sink, cast);
        uselocale(callers);
    }
    for (int i = 0; sink->format->frame && i < cast->reels.count; i++)
        et_sink_reel(sink, cast, &cast->reels.items[i]);
    return sink->status;
}

int et_sink_finish(et_sink *sink)
{
    const int status = check(sink, true);
    return status || et_sink_is_stdout(sink) ? status : et_atomic_publish(&sink->file);
}

void et_sink_close(et_sink *sink)
{
    if (sink->stream)
        (void)fclose(sink->stream); /* et_sink_finish has flushed what matters */
    if (sink->c_locale)
        freelocale(sink->c_locale);
    et_atomic_close(&sink->file);
    *sink = (et_sink){0};
}
