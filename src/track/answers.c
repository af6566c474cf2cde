#include "track/answers.h"

#include <stdlib.h>
#include <string.h>

/* A live track is tested again with each crop and cannot take a name back, so before it has this
 * many the match must be sure. */
enum { LIVE_CROPS = 4 };

static void free_subject(et_subject *subject)
{
    et_track_free(&subject->track);
    free(subject);
}

void et_answers_free(et_answers *answers)
{
    for (int i = 0; i < answers->subjects.count; i++)
        free_subject(answers->subjects.items[i]);
    free(answers->subjects.items);
    free(answers->faces.items);
}

int et_answers_add(et_answers *answers, int64_t trail, et_subject **subject)
{
    et_subject *added = calloc(1, sizeof *added);
    if (!added)
        return ET_ERR_MEMORY;
    if (et_track_init(&added->track, trail, answers->policy) ||
        !ET_APPEND(&answers->subjects, added)) {
        free_subject(added);
        return ET_ERR_MEMORY;
    }
    *subject = added;
    return ET_OK;
}

static bool may_be_named(const et_answers *answers, const et_subject *subject,
                         const et_scene *scene)
{
    const et_track *track = &subject->track;
    if (!(answers->settings.live && track->described < LIVE_CROPS ? track->match.sure
                                                                  : track->match.accepted))
        return false;
    for (int i = 0; i < scene->marks.count; i++) {
        const et_subject *other = scene->marks.items[i].subject;
        if (other != subject && other->named && !strcmp(other->person, track->match.name))
            return false;
    }
    return true;
}

static void leave_stranger(const et_answers *answers, et_subject *subject)
{
    if (subject->founded)
        et_strangers_forget(answers->policy->parts->strangers, subject->stranger);
    subject->founded = false;
    subject->stranger = 0;
}

/* A track that began as someone new may, with more crops, turn out to have been seen before. */
static int label_stranger(et_answers *answers, et_subject *subject, const et_scene *scene)
{
    if (subject->stranger && !subject->founded)
        return ET_OK;
    et_strangers *strangers = answers->policy->parts->strangers;
    et_clues clues = {.risk = ET_FALSE_MERGES};
    if (!ET_RESERVE(&clues.busy, scene->marks.count))
        return ET_ERR_MEMORY;
    for (int i = 0; i < scene->marks.count; i++)
        clues.busy.items[clues.busy.count++] = scene->marks.items[i].subject->stranger;
    const int known = et_strangers_find(strangers, subject->track.strongest, &clues);
    free(clues.busy.items);
    int status = ET_OK;
    if (known && (!subject->stranger || known < subject->stranger)) {
        leave_stranger(answers, subject);
        subject->stranger = known;
    } else if (!subject->stranger) {
        subject->founded = true;
        status = et_strangers_learn(strangers, &subject->stranger, subject->track.strongest);
    }
    et_stranger_name(subject->person, subject->stranger);
    return status;
}

/* A name, once given, stays until the gallery changes. */
static int label(et_answers *answers, et_subject *subject, const et_scene *scene)
{
    et_track_rematch(&subject->track, answers->policy);
    if (subject->generation != subject->track.generation) {
        subject->generation = subject->track.generation;
        subject->named = false;
        subject->outdated = true;
    }
    if (subject->named || !subject->outdated)
        return ET_OK;
    subject->outdated = false;
    if (!may_be_named(answers, subject, scene))
        return label_stranger(answers, subject, scene);
    leave_stranger(answers, subject);
    subject->named = true;
    memcpy(subject->person, subject->track.match.name, sizeof subject->person);
    return ET_OK;
}

static void note_frame(et_answers *answers, et_appearance *appearance, const et_scene *scene)
{
    if (!appearance->track) {
        appearance->track = ++answers->last_track;
        appearance->first_frame = scene->frame;
        appearance->first_time = scene->time;
    }
    appearance->last_frame = scene->frame;
    appearance->last_time = scene->time;
}

static int add_face(et_answers *answers, const et_scene *scene, const et_mark *mark)
{
    et_subject *subject = mark->subject;
    note_frame(answers, &subject->appearance, scene);
    et_face face = {
        .track = subject->appearance.track,
        .distance = NAN,
        .box = {mark->box.x / scene->aspect, mark->box.y, mark->box.w / scene->aspect, mark->box.h},
        .confidence = mark->confidence,
        .guessed = mark->guessed};
    int status = ET_OK;
    if (answers->settings.purpose == ET_FOR_ANSWERS) {
        status = label(answers, subject, scene);
        face.person = subject->person;
        face.name = subject->named ? subject->person : NULL;
        face.distance = subject->track.match.distance;
    }
    return ET_APPEND(&answers->faces, face) ? status : ET_ERR_MEMORY;
}

/* A live face may still be waiting for its first review, or for one that clears a doubt. */
static bool is_vouched_for(const et_answers *answers, const et_track *track)
{
    return track->described && !(answers->settings.live && track->doubt);
}

int et_answers_make(et_answers *answers, const et_scene *scene, et_answer *answer)
{
    int status = ET_OK;
    answers->faces.count = 0;
    for (int i = 0; i < scene->marks.count && !status; i++)
        if (is_vouched_for(answers, &scene->marks.items[i].subject->track))
            status = add_face(answers, scene, &scene->marks.items[i]);
    answers->next_tick = scene->at.tick + 1;
    *answer = (et_answer){scene->frame, scene->time, answers->faces.items, answers->faces.count,
                          scene->cut};
    return status;
}

static int report(const et_answers *answers, et_subject *subject)
{
    const et_track *track = &subject->track;
    et_view *views = calloc((size_t)track->album.count, sizeof *views);
    if (!views)
        return ET_ERR_MEMORY;
    for (int i = 0; i < track->album.count; i++)
        views[i] = track->album.items[i]->view;
    subject->appearance.views = views;
    subject->appearance.view_count = track->album.count;
    subject->appearance.signature = track->strongest;
    subject->appearance.signature_size = et_signature_size(track->strongest);
    const int status =
        answers->settings.on_appearance(answers->settings.opaque, &subject->appearance);
    free(views);
    return status;
}

int et_answers_retire(et_answers *answers)
{
    int status = ET_OK;
    for (int i = 0; i < answers->subjects.count && !status; i++) {
        et_subject *subject = answers->subjects.items[i];
        if (!subject->ended || subject->last_tick >= answers->next_tick)
            continue;
        if (subject->stranger)
            status = et_strangers_learn(answers->policy->parts->strangers, &subject->stranger,
                                        subject->track.strongest);
        if (!status && subject->appearance.track && answers->settings.on_appearance)
            status = report(answers, subject);
        free_subject(subject);
        ET_REMOVE(&answers->subjects, i--);
    }
    return status;
}
