#include "output/events.h"

#include "output/formats.h"
#include "output/text.h"

#include <inttypes.h>

const et_format et_format_events = {.name = "events", .endings = ".events.jsonl"};

et_date et_date_of(struct timespec at)
{
    et_date date;
    struct tm parts;
    const size_t length =
        strftime(date.text, sizeof date.text, "%FT%T", gmtime_r(&at.tv_sec, &parts));
    (void)snprintf(date.text + length, sizeof date.text - length, ".%03dZ",
                   (int)(at.tv_nsec / 1000000));
    return date;
}

static void put_text(FILE *out, const char *key, const char *text)
{
    fprintf(out, ",\"%s\":", key);
    et_put_json(out, text);
}

static void put_event(FILE *out, const et_event *event)
{
    static const char *const kinds[] = {"appear", "named", "leave", "lost", "back"};
    fprintf(out, "{\"event\":\"%s\",\"at\":\"%s\"", kinds[event->kind], et_date_of(event->at).text);
    put_text(out, "source", event->source);
    if (event->face) {
        fprintf(out, ",\"frame\":%" PRId64 ",\"time\":%.3f,", event->frame, event->time);
        et_put_face_json(out, event->face);
    }
    if (event->kind == ET_EVENT_NAMED)
        put_text(out, "was", event->was);
    if (event->kind == ET_EVENT_LEAVE || event->kind == ET_EVENT_BACK)
        fprintf(out, ",\"seconds\":%.3f", event->seconds);
    if (event->snapshot)
        put_text(out, "snapshot", event->snapshot);
    if (event->reason)
        put_text(out, "reason", event->reason);
    fputs("}\n", out);
}

int et_sink_event(et_sink *sink, const et_event *event)
{
    if (sink->status || sink->format != &et_format_events)
        return sink->status;
    const locale_t callers = uselocale(sink->c_locale);
    put_event(sink->stream, event);
    uselocale(callers);
    return et_sink_finish(sink); /* which, for a live sink, only flushes */
}
