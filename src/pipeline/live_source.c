#include "pipeline/live_source.h"

#include "base/log.h"
#include "pipeline/analysis.h"
#include "pipeline/context.h"
#include "pipeline/live_visits.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Seconds. */
#define FIRST_PAUSE 0.1 /* between two attempts to connect; it doubles */
#define LONGEST_PAUSE 5.0
#define STEADY 1.0 /* a connection that lasts this long starts the pauses anew */
#define NAP 0.05

typedef struct watcher {
    et_live_outputs *outputs;
    int index;
    char *label;
    bool endless; /* a camera or a server, which can be opened again */
    et_visits visits;
    int fatal;            /* a failure of the outputs */
    int snapshot_failure; /* which does not end the watch */
    char complaint[1024]; /* the reader's latest */
    double rate;
    const et_frame *frame; /* being answered */
    char *snapshot;        /* of that frame */
    ET_ARRAY(et_face) faces;
    /* Frames, times and tracks go on from one connection to the next. */
    int64_t first_frame, next_frame, tracks_before, last_track;
    double first_time, last_time;
    double epoch, lost_at; /* by et_now; 0 before the first frame, and while connected */
    int64_t answered, dropped;
} watcher;

bool et_live_pause(const et_stop *stop, double seconds)
{
    const double until = et_now() + seconds;
    for (double left; !et_stop_requested(stop);) {
        if ((left = until - et_now()) <= 0)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = (long)(fmin(left, NAP) * 1e9)}, NULL);
    }
    return false;
}

static int vital(watcher *w, int status)
{
    if (!w->fatal)
        w->fatal = status;
    return status;
}

static int tell(void *opaque, et_event *event)
{
    watcher *w = opaque;
    const et_running *run = w->outputs->run;
    event->source = w->label;
    clock_gettime(CLOCK_REALTIME, &event->at);
    if (run->job->live.snapshots &&
        (event->kind == ET_EVENT_APPEAR || event->kind == ET_EVENT_NAMED)) {
        if (!w->snapshot && et_live_snapshot(run, w->frame, w->index + 1, event->at, &w->snapshot))
            w->snapshot_failure = ET_ERR_IO;
        event->snapshot = w->snapshot;
    }
    return vital(w, et_live_put_event(w->outputs, event));
}

static int on_frame(void *opaque, const et_frame *frame, const et_answer *answer)
{
    watcher *w = opaque;
    if (!ET_RESERVE(&w->faces, answer->face_count))
        return ET_ERR_MEMORY;
    for (int i = 0; i < answer->face_count; i++) {
        w->faces.items[i] = answer->faces[i];
        w->faces.items[i].track += w->tracks_before;
        w->last_track = ET_MAX(w->last_track, w->faces.items[i].track);
    }
    const et_frame whole = {w->first_frame + frame->number, w->first_time + frame->time,
                            frame->picture};
    const et_answer shifted = {whole.number, whole.time, w->faces.items, answer->face_count};
    w->next_frame = whole.number + 1;
    w->last_time = whole.time;
    w->answered++;
    w->frame = &whole;
    int status = vital(w, et_live_put_frame(w->outputs, w->label, &whole, &shifted, w->rate));
    if (!status)
        status = et_visits_update(&w->visits, &shifted);
    free(w->snapshot);
    w->snapshot = NULL;
    w->frame = NULL;
    return status;
}

/* Holds a message back, so that a source that stays away does not fill the log. */
static void note_complaint(void *opaque, et_log_level level, const char *message)
{
    watcher *w = opaque;
    if (level == ET_LOG_ERROR)
        (void)snprintf(w->complaint, sizeof w->complaint, "%s", message);
    else
        et_say(w->outputs->run->log, level, "%s", message);
}

static int greet(watcher *w)
{
    const double now = et_now(), away = now - w->lost_at;
    if (!w->epoch)
        w->epoch = now;
    w->first_frame = w->next_frame;
    w->first_time = w->answered ? fmax(now - w->epoch, w->last_time + 1 / w->rate) : 0;
    w->tracks_before = w->last_track;
    if (!w->lost_at)
        return ET_OK;
    w->lost_at = 0;
    et_say(w->outputs->run->log, ET_LOG_INFO, "%s: back after %.1f s", w->label, away);
    return tell(w, &(et_event){.kind = ET_EVENT_BACK, .seconds = away});
}

static int analyse(watcher *w, et_reader *reader)
{
    const et_running *run = w->outputs->run;
    et_analysis analysis = {.threads = 1, .on_frame = on_frame, .opaque = w};
    et_stream_settings_default(&analysis.stream);
    analysis.stream.live = true;
    int status = et_running_ignore(run, w->index, &analysis.stream);
    if (!status && !(status = greet(w)))
        status = et_analyse(run->context, reader, &analysis);
    free((et_box *)analysis.stream.ignored);
    w->dropped += et_reader_dropped(reader);
    const int parting = et_visits_end(&w->visits);
    return status ? status : parting;
}

/* Whether a connection has come to the end of a recording, or of the time that it was given. */
static bool has_played_out(const watcher *w, double duration, double end)
{
    const double reached = w->last_time - w->first_time + STEADY;
    return (duration > 0 && reached >= duration) || (end > 0 && reached >= end);
}

/* One connection. It leaves a complaint if its end was the source's doing, and untimely. */
static int connect_once(watcher *w)
{
    const et_running *run = w->outputs->run;
    const et_reader_settings settings = {
        .input = run->inputs.items[w->index],
        .end =
            run->job->end > 0 ? fmax(run->job->end - (w->epoch ? et_now() - w->epoch : 0), NAP) : 0,
        .threads = et_context_threads(run->context),
        .live = true,
        .source = run->job->source,
        .stop = w->outputs->stop,
        .log = {note_complaint, w},
    };
    et_reader *reader;
    bool endless = w->endless;
    *w->complaint = '\0';
    int status = et_reader_open(&reader, &settings);
    if (!status) {
        w->rate = et_reader_facts(reader)->rate;
        status = analyse(w, reader);
        endless &= !has_played_out(w, et_reader_facts(reader)->duration, settings.end);
    }
    et_reader_close(&reader);
    if (!status && endless) {
        (void)snprintf(w->complaint, sizeof w->complaint, "%s: the stream has ended", w->label);
        status = ET_ERR_IO;
    }
    return status;
}

static int report_loss(watcher *w, bool final)
{
    const et_log *log = w->outputs->run->log;
    if (final)
        et_say(log, ET_LOG_ERROR, "%s", w->complaint);
    else
        et_say(log, w->lost_at ? ET_LOG_DEBUG : ET_LOG_WARNING, "%s; trying again", w->complaint);
    if (w->lost_at || (final && !w->epoch))
        return ET_OK;
    w->lost_at = et_now();
    const size_t named = strlen(w->label) + strlen(": ");
    const char *reason = w->complaint + (strlen(w->complaint) > named ? named : 0);
    return tell(w, &(et_event){.kind = ET_EVENT_LOST, .reason = reason});
}

static bool is_worth_retrying(const watcher *w, int status)
{
    const et_job *job = w->outputs->run->job;
    /* Cameras lock out those who keep trying a wrong password. */
    const bool refused = status == ET_ERR_ARGUMENT && !w->epoch;
    const double since = w->epoch ? w->epoch : w->lost_at;
    const bool over = job->end > 0 && since && et_now() - since >= job->end;
    return w->endless && !job->live.no_reconnect && !refused && !over;
}

static int watch(watcher *w)
{
    double pause = FIRST_PAUSE;
    int status;
    do {
        const int64_t answered = w->answered;
        status = connect_once(w);
        if (!*w->complaint || w->fatal)
            break;
        const bool final = !is_worth_retrying(w, status);
        if (report_loss(w, final) || final)
            return status == ET_ERR_ARGUMENT ? ET_ERR_IO : status;
        const bool steady = w->answered > answered && w->last_time - w->first_time > STEADY;
        pause = steady ? FIRST_PAUSE : fmin(2 * pause, LONGEST_PAUSE);
        status = ET_ERR_STOPPED;
    } while (et_live_pause(&w->outputs->stop, pause));
    if (status != ET_ERR_STOPPED)
        return status;
    return w->lost_at && !w->epoch ? ET_ERR_IO : ET_OK; /* a source that never came has failed */
}

int et_live_watch(et_live_outputs *outputs, int index, int *fatal)
{
    const char *input = outputs->run->inputs.items[index];
    watcher w = {.outputs = outputs,
                 .index = index,
                 .label = et_input_label(input),
                 .endless = et_input_is_live(input) || et_input_is_url(input),
                 .visits = {.tell = tell, .opaque = &w}};
    const int status = w.label ? watch(&w) : ET_ERR_MEMORY;
    if (w.answered)
        et_say(outputs->run->log, ET_LOG_INFO,
               "%s: %" PRId64 " frames answered, %" PRId64 " dropped", w.label, w.answered,
               w.dropped);
    free(w.faces.items);
    free(w.label);
    *fatal = w.fatal;
    return status ? status : w.snapshot_failure;
}
