#include "track/namer.h"

#include "track/answers.h"

#include <stdlib.h>

/* Seconds. Glimpses wait for a better one, and answers wait long enough for a change of person
 * that one review just missed and the next one found. */
#define REVIEW_WAIT 3.0
#define STUB 0.2
#define REVIEW_PAUSE_LIVE 0.1
#define DELAY (2 * REVIEW_WAIT + 0.5)
#define STUB_QUALITY 0.6f
enum { ALBUM = 4, ENROLMENT_ALBUM = 24 };

struct et_namer {
    et_policy policy;
    et_timeline timeline;
    et_answers answers;
    ET_ARRAY(et_subject *) open; /* the last track of each trail in the newest scene */
    et_instant now;
    bool flushed;
};

int et_namer_open(et_namer **namer, const et_parts *parts, const et_namer_settings *settings)
{
    et_namer *n = *namer = calloc(1, sizeof *n);
    if (!n)
        return ET_ERR_MEMORY;
    n->policy =
        (et_policy){parts, settings->live, settings->thorough, settings->purpose == ET_FOR_BOXES,
                    settings->purpose == ET_FOR_ENROLMENT ? ENROLMENT_ALBUM : ALBUM};
    n->answers = (et_answers){.policy = &n->policy, .settings = *settings};
    return ET_OK;
}

void et_namer_close(et_namer **namer)
{
    et_namer *n = *namer;
    if (!n)
        return;
    et_timeline_free(&n->timeline);
    et_answers_free(&n->answers);
    free(n->open.items);
    free(n);
    *namer = NULL;
}

static et_mark *mark_at(const et_namer *namer, const et_subject *subject, int64_t tick)
{
    const et_scene *scene = et_timeline_at(&namer->timeline, tick);
    et_mark *mark = scene ? et_scene_mark(scene, subject->track.trail) : NULL;
    return mark && mark->subject == subject ? mark : NULL;
}

/* Where the other person most likely took over: at the doubt, else at the greatest change. */
static int64_t find_break(const et_namer *namer, const et_subject *subject, int64_t stray)
{
    if (subject->track.doubt)
        return subject->track.doubt_tick;
    int64_t at = stray;
    float greatest = 0;
    const et_mark *mark;
    for (int64_t t = stray; t > subject->track.verified && (mark = mark_at(namer, subject, t)); t--)
        if (mark->change > greatest) {
            greatest = mark->change;
            at = t;
        }
    return at;
}

/* The first of the guesses that lead up to a tick, or that tick if there are none. */
static int64_t guessed_from(const et_namer *namer, const et_subject *subject, int64_t tick)
{
    for (const et_mark *mark; (mark = mark_at(namer, subject, tick - 1)) && mark->guessed;)
        tick--;
    return tick;
}

static void erase(et_namer *namer, const et_subject *subject, int64_t from, int64_t before)
{
    et_mark *mark;
    for (int64_t t = from; t < before && (mark = mark_at(namer, subject, t)); t++)
        et_scene_erase(et_timeline_at(&namer->timeline, t), mark);
}

/* Gives the rest of the trail to a new track. The guesses that lead up to the break may lie on
 * the newcomer, so they are erased; a thorough search, which must lose no box, hands them on. */
static int split(et_namer *namer, et_subject **subject, int64_t stray)
{
    et_subject *old = *subject;
    int64_t tick = find_break(namer, old, stray);
    int status = et_answers_add(&namer->answers, old->track.trail, subject);
    if (!status)
        status = et_track_hand_over(&old->track, &namer->policy, &(*subject)->track, tick);
    if (status)
        return status;
    const int64_t guessed = guessed_from(namer, old, tick);
    if (namer->policy.thorough)
        tick = guessed;
    else
        erase(namer, old, guessed, tick);
    et_mark *mark;
    for (int64_t t = namer->now.tick; t >= tick && et_timeline_at(&namer->timeline, t); t--)
        if ((mark = mark_at(namer, old, t)))
            mark->subject = *subject;
    old->ended = true;
    old->last_tick = tick - 1;
    return ET_OK;
}

/* Reviews a track. After a split, *subject is the trail's new one. */
static int review(et_namer *namer, et_subject **subject)
{
    for (;;) {
        et_track *track = &(*subject)->track;
        const int described = track->described;
        int64_t stray;
        int status = et_track_review(track, &namer->policy, namer->now.clock, &stray);
        track->review_at = INFINITY;
        (*subject)->outdated |= track->described != described;
        if (status || stray < 0 || (status = split(namer, subject, stray)))
            return status;
    }
}

/* A few poor frames at either end of a trail, cut off from the rest by a doubt, are mostly a face
 * that is half hidden or half out of the picture. They are not worth a stranger of their own. */
static bool drop_stub(et_namer *namer, et_subject *subject, int64_t first_tick)
{
    const et_scene *first = et_timeline_at(&namer->timeline, first_tick);
    const et_glimpses *waiting = &subject->track.waiting;
    const bool clear = waiting->count && waiting->items[0]->view.crop.quality >= STUB_QUALITY;
    if (namer->policy.thorough || clear || !first || namer->now.clock - first->at.clock > STUB)
        return false;
    const int64_t guessed = guessed_from(namer, subject, first_tick);
    const double gone = first->at.clock - et_timeline_at(&namer->timeline, guessed)->at.clock;
    erase(namer, subject, gone > STUB ? guessed : first_tick, INT64_MAX);
    et_track_discard(&subject->track);
    subject->track.doubt = ET_NO_DOUBT;
    return true;
}

static int end_trail(et_namer *namer, int index, int64_t last_tick)
{
    et_subject *subject = namer->open.items[index];
    ET_REMOVE(&namer->open, index);
    /* After a long hold that led nowhere, the follower could take back only its latest guesses. */
    const et_mark *last = mark_at(namer, subject, last_tick);
    if (last && !last->stands && !namer->policy.thorough)
        erase(namer, subject, guessed_from(namer, subject, last_tick + 1), INT64_MAX);
    if (namer->policy.live)
        et_track_discard(&subject->track);
    else if (subject->track.doubt && subject->track.described)
        drop_stub(namer, subject, subject->track.doubt_tick);
    const int status = review(namer, &subject);
    subject->ended = true;
    subject->last_tick = last_tick;
    return status || namer->policy.live ? status
                                        : et_track_conclude(&subject->track, &namer->policy);
}

static int find_or_start(et_namer *namer, int64_t trail, et_subject ***slot)
{
    ET_EACH (open, &namer->open)
        if ((*open)->track.trail == trail) {
            *slot = open;
            return ET_OK;
        }
    et_subject *subject;
    const int status = et_answers_add(&namer->answers, trail, &subject);
    if (status || !ET_APPEND(&namer->open, subject))
        return ET_ERR_MEMORY;
    subject->first_tick = namer->now.tick;
    *slot = &namer->open.items[namer->open.count - 1];
    return ET_OK;
}

/* What came before a doubt is dealt with first, so that no review straddles one. */
static int close_stretch(et_namer *namer, et_subject **subject)
{
    et_track *track = &(*subject)->track;
    if (namer->policy.live)
        et_track_discard(track);
    else if (!track->described && drop_stub(namer, *subject, (*subject)->first_tick))
        (*subject)->first_tick = namer->now.tick;
    else
        return review(namer, subject);
    return ET_OK;
}

static int take_mark(et_namer *namer, et_mark *mark)
{
    et_subject **subject;
    int status = find_or_start(namer, mark->trail, &subject);
    if (!status && mark->doubt)
        status = close_stretch(namer, subject);
    if (status)
        return status;
    mark->subject = *subject;
    et_track *track = &(*subject)->track;
    if (mark->doubt && !track->doubt)
        track->doubt_tick = namer->now.tick;
    track->doubt = ET_MAX(track->doubt, mark->doubt);
    if (!mark->glimpse)
        return ET_OK;
    const double soon = track->doubt || !track->described ? 0 : REVIEW_PAUSE_LIVE;
    track->review_at =
        fmin(track->review_at, namer->now.clock + (namer->policy.live ? soon : REVIEW_WAIT));
    return et_track_offer(track, &mark->glimpse);
}

static et_subject **most_overdue(const et_namer *namer)
{
    et_subject **first = NULL;
    ET_EACH (open, &namer->open)
        if (!first || (*open)->track.review_at < (*first)->track.review_at)
            first = open;
    return first && (*first)->track.review_at <= namer->now.clock ? first : NULL;
}

/* A live frame must be answered soon, so it pays for one crop at most, however far behind. */
static int review_due(et_namer *namer)
{
    int status = ET_OK;
    for (et_subject **subject; !status && (subject = most_overdue(namer));) {
        const et_subject *before = *subject;
        const int described = before->track.described;
        status = review(namer, subject);
        if (namer->policy.live && (*subject != before || before->track.described != described))
            break;
    }
    return status;
}

int et_namer_send(et_namer *namer, et_scene *scene)
{
    namer->now = scene->at;
    int status = et_timeline_push(&namer->timeline, scene);
    if (status)
        return status;
    scene = et_timeline_at(&namer->timeline, namer->now.tick);
    for (int i = namer->open.count - 1; i >= 0 && !status; i--)
        if (!et_scene_mark(scene, namer->open.items[i]->track.trail))
            status = end_trail(namer, i, namer->now.tick - 1);
    for (int i = 0; i < scene->marks.count && !status; i++)
        status = take_mark(namer, &scene->marks.items[i]);
    return status ? status : review_due(namer);
}

int et_namer_flush(et_namer *namer)
{
    int status = ET_OK;
    namer->flushed = true;
    while (namer->open.count && !status)
        status = end_trail(namer, namer->open.count - 1, namer->now.tick);
    return status;
}

int et_namer_receive(et_namer *namer, et_answer *answer)
{
    int status = et_answers_retire(&namer->answers);
    if (status)
        return status;
    et_scene scene;
    if (!et_timeline_pop(&namer->timeline, namer->flushed || namer->policy.live ? 0 : DELAY,
                         &scene))
        return namer->flushed ? ET_END : ET_AGAIN;
    status = et_answers_make(&namer->answers, &scene, answer);
    et_scene_free(&scene);
    return status;
}
