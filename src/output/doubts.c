/* The moments at which a face may be missed or misnamed, for someone to look at. */
#include "base/log.h"
#include "output/formats.h"
#include "output/text.h"
#include "track/results_frames.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_TOLD = 5 };

/* In seconds: how long a box must be guessed to be doubtful, and how far to look around. */
static const double LONG_GUESS = 0.4, AROUND = 1;

/* Only this share of strangers comes as close to someone enrolled as a near miss does. */
static const double NEAR_MISS = 0.05;

/* The confidence of a clear detection. */
static const float CLEAR = 0.8f;

typedef struct doubt {
    double start, end;
    const et_role *role;
    const char *reason;
} doubt;

/* The doubts of one reel. */
typedef struct inquiry {
    const et_cast *cast;
    double *guessed_since; /* for each of the reel's roles; NaN while the detector has it */
    ET_ARRAY(doubt) found;
    bool out_of_memory;
} inquiry;

static void add(inquiry *q, double start, double end, const et_role *role, const char *reason)
{
    q->out_of_memory |= !ET_APPEND(&q->found, (doubt){start, end, role, reason});
}

/* A face that comes or goes at the edge of the picture needs no explanation, nor does a clear one,
 * which has met a cut. Any other has faded from the detector's sight, perhaps not from ours. */
static bool fades(const et_input_facts *facts, const et_face *face)
{
    const et_box box = face->box;
    return (face->guessed || face->confidence < CLEAR) && box.x > 0 && box.y > 0 &&
           box.x + box.w < (float)facts->width && box.y + box.h < (float)facts->height;
}

static void question_face(inquiry *q, const et_reel *reel, const et_answer *answer,
                          const et_face *face)
{
    const et_footage *source = &reel->source;
    const et_role *role = et_cast_role(q->cast, reel, face->track);
    const bool first = answer->frame == role->first_frame, last = answer->frame == role->last_frame;
    const double now = answer->time, finish = et_footage_finish(source);
    if (first && !role->member->named && role->member->chance < NEAR_MISS)
        add(q, now, role->last_time + et_footage_tick(source), role,
            "resembles someone who is enrolled");
    if (first && now > source->first_time && fades(&source->facts, face))
        add(q, fmax(now - AROUND, source->first_time), now, role,
            "may be there before it is found");
    if (last && answer->frame < source->last_frame && fades(&source->facts, face))
        add(q, now, fmin(now + AROUND, finish), role, "may be there after it is lost");

    double *since = &q->guessed_since[role - q->cast->roles.items - reel->first_role];
    if (face->guessed && isnan(*since))
        *since = now;
    if (last || !face->guessed) {
        if (now - *since >= LONG_GUESS)
            add(q, *since, now, role, "its box is a guess");
        *since = NAN;
    }
}

static int question_frame(void *opaque, const et_reel *reel, const et_answer *answer)
{
    inquiry *q = opaque;
    for (int i = 0; i < answer->face_count; i++)
        question_face(q, reel, answer, &answer->faces[i]);
    return q->out_of_memory ? ET_ERR_MEMORY : ET_OK;
}

static int by_start(const void *a, const void *b)
{
    const doubt *x = a, *y = b;
    return x->start != y->start ? ET_COMPARE(x->start, y->start)
           : x->role != y->role ? ET_COMPARE(x->role, y->role)
                                : ET_COMPARE(x->end, y->end);
}

/* Replaces what the inquiry has found. */
static int inquire(inquiry *q, et_cast *cast, const et_reel *reel)
{
    q->cast = cast;
    q->found.count = 0;
    q->guessed_since = calloc((size_t)reel->role_count + 1, sizeof(double));
    if (!q->guessed_since)
        return ET_ERR_MEMORY;
    for (int i = 0; i < reel->role_count; i++)
        q->guessed_since[i] = NAN;
    const int status = et_replay_all(cast, reel, question_frame, q);
    free(q->guessed_since);
    if (q->found.count)
        qsort(q->found.items, (size_t)q->found.count, sizeof(doubt), by_start);
    return status;
}

static int write_doubts(et_sink *sink, et_cast *cast)
{
    inquiry q = {0};
    int status = ET_OK;
    fputs("source,person,doubt,track,start,end\n", sink->stream);
    for (int s = 0; !status && s < cast->reels.count; s++) {
        const et_reel *reel = &cast->reels.items[s];
        status = inquire(&q, cast, reel);
        for (int i = 0; i < q.found.count; i++) {
            const doubt *d = &q.found.items[i];
            et_put_cells(sink->stream,
                         (const char *[]){reel->source.name, d->role->member->person, d->reason},
                         3);
            fprintf(sink->stream, "%" PRId64 ",%.3f,%.3f\n", d->role->track, d->start, d->end);
        }
    }
    free(q.found.items);
    return status;
}

int et_tell_doubts(et_cast *cast)
{
    inquiry q = {0};
    const int status = inquire(&q, cast, cast->reels.items);
    char spans[MOST_TOLD * 64] = "";
    int next = 0;
    for (int told = 0, length = 0; next < q.found.count && told < MOST_TOLD; told++) {
        doubt span = q.found.items[next++];
        while (next < q.found.count && q.found.items[next].start <= span.end + AROUND)
            span.end = fmax(span.end, q.found.items[next++].end);
        length += snprintf(spans + length, sizeof spans - (size_t)length, "%s%.1f-%.1f",
                           told ? ", " : "", span.start, span.end);
    }
    if (next && !cast->reels.items->source.facts.still)
        et_say(cast->log, ET_LOG_INFO, "Look at %s s%s; -o NAME.doubts.csv says why.", spans,
               next < q.found.count ? " and later" : "");
    free(q.found.items);
    return status;
}

const et_format et_format_doubts = {"doubts", ".doubts.csv", .write = write_doubts};
