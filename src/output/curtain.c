#include "output/curtain.h"

#include "base/box.h"
#include "base/name.h"
#include "output/cover.h"

#include <stdlib.h>

/* In seconds. A cover comes this long before its face and stays this long after, so that it
 * never shows for an instant, nor lifts for one. It stops at a cut. */
static const double LINGER = 0.25;

/* It spans the places of its face this near in time, which steadies it and allows for blur. */
static const double STEADY = 0.06;

/* A stranger is ruled out as one of the chosen only if this share of all strangers is more like
 * one of them, and the track has a view of this quality: a clear face of about 35 pixels. */
static const double UNLIKE = 0.2;
static const float LEGIBLE = 0.6f;

bool et_is_unsure(const et_sink *sink, const et_face *face)
{
    if (!sink->redaction->only.count || sink->job->corrections)
        return face->guessed;
    const et_role *role = et_cast_role(sink->cast, sink->cast->reels.items, face->track);
    return !face->name && (role->member->chance < UNLIKE || role->quality < LEGIBLE);
}

static bool must_hide(const et_sink *sink, const et_face *face)
{
    const et_redaction *redaction = sink->redaction;
    if (et_is_unsure(sink, face))
        return true;
    return redaction->only.count ? et_name_is_among(face->person, redaction->only)
                                 : !et_name_is_among(face->person, redaction->keep);
}

static int read_until(et_curtain *c, double time)
{
    while (!c->ended && (!c->replay.frames || c->last_time <= time)) {
        et_answer answer;
        const int status = et_replay_next(&c->replay, &answer);
        c->ended = status == ET_END;
        if (status)
            return c->ended ? ET_OK : status;
        c->last_frame = answer.frame;
        c->last_time = answer.time;
        if (answer.cut && c->replay.frames > 1 && !ET_APPEND(&c->cuts, answer.time))
            return ET_ERR_MEMORY;
        for (const et_face *face = answer.faces; face < answer.faces + answer.face_count; face++)
            if (must_hide(c->sink, face) &&
                !ET_APPEND(&c->near, (et_sighting){face->track, answer.time, face->box}))
                return ET_ERR_MEMORY;
    }
    return ET_OK;
}

static void forget_before(et_curtain *c, double time)
{
    int kept = 0;
    for (int i = 0; i < c->near.count; i++)
        if (c->near.items[i].time >= time)
            c->near.items[kept++] = c->near.items[i];
    c->near.count = kept;
    while (c->cuts.count && c->cuts.items[0] < time)
        ET_REMOVE(&c->cuts, 0);
}

static int by_track_and_time(const void *a, const void *b)
{
    const et_sighting *x = a, *y = b;
    return x->track != y->track ? ET_COMPARE(x->track, y->track) : ET_COMPARE(x->time, y->time);
}

/* Where the face would be at `time`, had it moved on as it did from `from` to `to`. */
static et_box carried_on(const et_sighting *from, const et_sighting *to, double time)
{
    const double span = to->time - from->time;
    if (fabs(span) < STEADY)
        return to->box;
    const et_box moved = et_box_between(from->box, to->box, (float)((time - from->time) / span));
    return et_box_around(et_box_centre(moved), to->box.w, to->box.h);
}

/* Cuts in quick succession may be a flash or a jolt, through which the faces stay. */
static bool is_beyond_cut(const et_curtain *c, double time, double now)
{
    return c->cuts.count == 1 && (time < c->cuts.items[0]) != (now < c->cuts.items[0]);
}

/* The sightings from `first` to `last` are those of one track. */
static void cover_track(const et_curtain *c, et_canvas *canvas, const et_sighting *first,
                        const et_sighting *last)
{
    const double now = canvas->time;
    while (first <= last && is_beyond_cut(c, first->time, now))
        first++;
    while (first <= last && is_beyond_cut(c, last->time, now))
        last--;
    if (first > last)
        return;
    const et_sighting *nearest = first;
    for (const et_sighting *s = first; s <= last; s++)
        if (fabs(s->time - now) < fabs(nearest->time - now))
            nearest = s;
    if (fabs(nearest->time - now) > LINGER)
        return;
    et_box box = now < first->time  ? carried_on(last, first, now)
                 : now > last->time ? carried_on(first, last, now)
                                    : nearest->box;
    for (const et_sighting *s = first; s <= last; s++)
        if (fabs(s->time - nearest->time) <= STEADY)
            box = et_box_hull(box, s->box);
    et_cover_face(canvas, box, c->sink->redaction->cover);
}

int et_curtain_draw(et_curtain *c, et_canvas *canvas)
{
    const int status = read_until(c, canvas->time + 2 * LINGER);
    if (status)
        return status;
    if (!c->replay.frames || canvas->number > c->last_frame)
        et_cover_face(canvas, (et_box){0, 0, (float)canvas->width, (float)canvas->height},
                      ET_COVER_BOX);
    forget_before(c, canvas->time - 2 * LINGER);
    const et_sighting *near = c->near.items;
    if (c->near.count)
        qsort(c->near.items, (size_t)c->near.count, sizeof *near, by_track_and_time);
    for (int first = 0, i = 0; i < c->near.count; i++)
        if (i + 1 == c->near.count || near[i + 1].track != near[i].track) {
            cover_track(c, canvas, &near[first], &near[i]);
            first = i + 1;
        }
    return ET_OK;
}

void et_curtain_free(et_curtain *c)
{
    et_replay_free(&c->replay);
    free(c->near.items);
    free(c->cuts.items);
    *c = (et_curtain){0};
}
