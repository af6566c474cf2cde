/* The moments at which a face may be missed or misnamed, for someone to look at. */
#include "base/box.h"
#include "base/log.h"
#include "output/formats.h"
#include "output/text.h"
#include "track/results_frames.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_TOLD = 5 };

/* In seconds: how long a box must be guessed to be doubtful, and how far to look around. */
static const double LONG_GUESS = 0.4, AROUND = 1;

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

/* A face that comes or goes at the edge of the picture needs no other explanation. */
static bool is_at_edge(const et_input_facts *facts, et_box face)
{
    const et_box box = et_box_scaled(face, 1.5f);
    return box.x < 0 || box.y < 0 || box.x + box.w > (float)facts->width ||
           box.y + box.h > (float)facts->height;
}

static void question_face(inquiry *q, const et_reel *reel, const et_answer *answer,
                          const et_face *face)
{
    const et_footage *source = &reel->source;
    const et_role *role = et_cast_role(q->cast, reel, face->track);
    const bool first = answer->frame == role->first_frame, last = answer->frame == role->last_frame;
    const double now = answer->time, finish = et_footage_finish(source);
    if (first && et_is_near_miss(role->member))
        add(q, now, role->last_time + et_footage_tick(source), role,
            "resembles someone who is enrolled");
    if (first && now > source->first_time && !is_at_edge(&source->facts, face->box))
        add(q, fmax(now - AROUND, source->first_time), now, role,
            "may be there before it is found");
    if (last && answer->frame < source->last_frame && !is_at_edge(&source->facts, face->box))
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
    for (int i = 0; i < ET_MIN(q.found.count, MOST_TOLD); i++) {
        const doubt *d = &q.found.items[i];
        et_say(cast->log, ET_LOG_INFO, "Look at %.1f to %.1f s, %s: %s", d->start, d->end,
               d->role->member->person, d->reason);
    }
    if (q.found.count > MOST_TOLD)
        et_say(cast->log, ET_LOG_INFO, "-o NAME.doubts.csv lists all %d such moments.",
               q.found.count);
    free(q.found.items);
    return status;
}

const et_format et_format_doubts = {"doubts", ".doubts.csv", .write = write_doubts};
