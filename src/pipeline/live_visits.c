#include "pipeline/live_visits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Seconds. */
#define NAME_WAIT 0.5 /* a face without a name is announced after this, which spares a glimpse */
#define LINGER 3.0    /* out of sight for longer is gone */

static int tell(const et_visits *visits, et_event_kind kind, const et_visit *visit, const char *was)
{
    et_face face = visit->face;
    face.person = visit->person;
    face.name = visit->named ? visit->person : NULL;
    return visits->tell(visits->opaque, &(et_event){.kind = kind,
                                                    .frame = visit->frame,
                                                    .time = visit->time,
                                                    .face = &face,
                                                    .was = was,
                                                    .seconds = visit->time - visit->since});
}

static et_visit *find_announced(const et_visits *visits, const char *person)
{
    for (int i = 0; i < visits->open.count; i++)
        if (visits->open.items[i].announced && !strcmp(visits->open.items[i].person, person))
            return &visits->open.items[i];
    return NULL;
}

static et_visit *find_or_start(et_visits *visits, int64_t track, double time)
{
    for (int i = 0; i < visits->open.count; i++)
        if (visits->open.items[i].face.track == track)
            return &visits->open.items[i];
    const et_visit visit = {.face.track = track, .since = time};
    return ET_APPEND(&visits->open, visit) ? &visits->open.items[visits->open.count - 1] : NULL;
}

static void take_label(et_visit *visit, const et_face *face)
{
    (void)snprintf(visit->person, sizeof visit->person, "%s", face->person);
    visit->named = face->name;
}

/* A stranger who gets a name stays; after any other change of label, the old one leaves. */
static int relabel(const et_visits *visits, et_visit *visit, const et_face *face)
{
    if (visit->named || !face->name || find_announced(visits, face->person)) {
        visit->announced = false;
        return tell(visits, ET_EVENT_LEAVE, visit, NULL);
    }
    const et_visit before = *visit;
    take_label(visit, face);
    return tell(visits, ET_EVENT_NAMED, visit, before.person);
}

static int announce(const et_visits *visits, et_visit *visit)
{
    et_visit *earlier = find_announced(visits, visit->person);
    if (earlier && earlier->frame == visit->frame)
        return ET_OK; /* one person is never here twice */
    if (!earlier && !visit->named && visit->time - visit->since < NAME_WAIT)
        return ET_OK;
    visit->announced = true;
    if (earlier) {
        visit->since = earlier->since;
        earlier->announced = false;
        return ET_OK;
    }
    const int status = tell(visits, ET_EVENT_APPEAR, visit, NULL);
    return status || !visit->named ? status : tell(visits, ET_EVENT_NAMED, visit, NULL);
}

static int see(et_visits *visits, const et_answer *answer, const et_face *face)
{
    et_visit *visit = find_or_start(visits, face->track, answer->time);
    if (!visit)
        return ET_ERR_MEMORY;
    visit->face = *face;
    visit->frame = answer->frame;
    visit->time = answer->time;
    const bool changed = visit->announced && strcmp(visit->person, face->person) != 0;
    const int status = changed ? relabel(visits, visit, face) : ET_OK;
    if (status || visit->announced)
        return status;
    take_label(visit, face);
    return announce(visits, visit);
}

static int dismiss_before(et_visits *visits, double time)
{
    int status = ET_OK;
    for (int i = 0; i < visits->open.count && !status; i++) {
        const et_visit *visit = &visits->open.items[i];
        if (visit->time >= time)
            continue;
        if (visit->announced)
            status = tell(visits, ET_EVENT_LEAVE, visit, NULL);
        ET_REMOVE(&visits->open, i--);
    }
    return status;
}

int et_visits_update(et_visits *visits, const et_answer *answer)
{
    int status = dismiss_before(visits, answer->time - LINGER);
    for (int i = 0; i < answer->face_count && !status; i++)
        status = see(visits, answer, &answer->faces[i]);
    return status;
}

int et_visits_end(et_visits *visits)
{
    const int status = dismiss_before(visits, INFINITY);
    free(visits->open.items);
    *visits = (et_visits){.tell = visits->tell, .opaque = visits->opaque};
    return status;
}
