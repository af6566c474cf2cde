#include <eigentrack/evaluate.h>

#include "base/log.h"
#include "base/workers.h"
#include "gallery/store.h"
#include "pipeline/context.h"
#include "pipeline/labelled.h"
#include "pipeline/survey.h"

#include <stdlib.h>
#include <string.h>

typedef struct sample {
    const char *path, *person;
    bool enrolled;
    et_digest digest;
    et_label *label; /* NULL without a face */
} sample;

typedef struct evaluation {
    const et_evaluation *request;
    et_gallery *gallery; /* for the caller's thread */
    et_context *context;
    sample *samples;
    int count, left_out;
    int fault; /* the latest error that did not stop the rest */
} evaluation;

/* The most prominent track of a file so far. It owns its signature. */
typedef struct foreground {
    et_appearance track;
    double prominence;
    et_label *label;
} foreground;

static int keep_if_prominent(void *opaque, const et_sighting *sighting)
{
    foreground *front = opaque;
    const et_appearance *track = sighting->track;
    if (front->track.signature && sighting->prominence <= front->prominence)
        return ET_OK;
    void *signature = realloc((void *)front->track.signature, track->signature_size);
    if (!signature)
        return ET_ERR_MEMORY;
    front->track =
        (et_appearance){.signature = memcpy(signature, track->signature, track->signature_size),
                        .signature_size = track->signature_size};
    front->prominence = sighting->prominence;
    return ET_OK;
}

static int read_track(void *opaque, int index, et_appearance *appearance)
{
    (void)index;
    *appearance = ((const foreground *)opaque)->track;
    return ET_OK;
}

static int keep_label(void *opaque, int index, const et_label *label)
{
    (void)index;
    foreground *front = opaque;
    front->label = malloc(sizeof *label);
    if (front->label)
        *front->label = *label;
    return front->label ? ET_OK : ET_ERR_MEMORY;
}

static int judge(void *opaque, int index)
{
    const evaluation *e = opaque;
    sample *s = &e->samples[index];
    foreground front = {0};
    et_roster *roster = NULL;
    if (s->enrolled)
        s->digest = et_digest_file(s->path, 0, &e->request->stop);
    const et_survey survey = {.path = s->path,
                              .purpose = ET_FOR_RESULTS,
                              .threads = ET_MAX(et_context_threads(e->context) / e->count, 1),
                              .stop = e->request->stop,
                              .on_sighting = keep_if_prominent,
                              .opaque = &front};
    int err = et_survey_run(e->context, &survey);
    if (!err && front.track.signature)
        err = et_context_open_roster(e->context, &roster);
    if (roster)
        err = et_roster_settle(roster, &(et_track_list){&front, 1, read_track, keep_label});
    et_roster_close(&roster);
    free((void *)front.track.signature);
    s->label = front.label;
    return err;
}

static int report(void *opaque, int index, int status)
{
    evaluation *e = opaque;
    const et_evaluation *request = e->request;
    const sample *s = &e->samples[index];
    if (et_survey_is_hopeless(status))
        return status;
    if (request->on_progress)
        request->on_progress(request->opaque, (index + 1.0) / e->count, s->path);
    bool seen;
    const int err = et_gallery_knows_source(e->gallery, s->person, &s->digest, &seen);
    e->fault = status ? status : e->fault;
    e->left_out += seen;
    if (err || status || seen)
        return err;
    const et_trial trial = {.file = s->path,
                            .person = s->person,
                            .enrolled = s->enrolled,
                            .nearest = s->label ? s->label->nearest : NULL,
                            .chance = s->label ? s->label->chance : 1};
    return request->on_trial(request->opaque, &trial);
}

static void release(void *opaque, int index)
{
    const evaluation *e = opaque;
    free(e->samples[index].label);
}

static int list_samples(evaluation *e, const et_labelled *list)
{
    e->samples = calloc((size_t)list->file_count, sizeof *e->samples);
    int err = e->samples ? ET_OK : ET_ERR_MEMORY;
    for (int i = 0; !err && i < list->people.count; i++) {
        const et_labelled_person *person = &list->people.items[i];
        et_crops crops = {0};
        err = et_gallery_known_crops(e->gallery, person->name, &crops);
        for (int j = 0; j < person->files.count; j++)
            e->samples[e->count++] = (sample){.path = person->files.items[j],
                                              .person = person->name,
                                              .enrolled = crops.count > 0};
        free(crops.items);
    }
    return err;
}

static int judge_all(evaluation *e, const et_settings *settings, const et_labelled *list)
{
    int err = et_gallery_open(&e->gallery, settings->gallery, ET_GALLERY_READ, &settings->log);
    if (!err)
        err = list_samples(e, list);
    if (!err)
        err = et_context_open(&e->context, settings);
    if (!err)
        err = et_jobs_run(&(et_jobs){.count = e->count,
                                     .threads = et_context_threads(e->context),
                                     .work = judge,
                                     .finish = report,
                                     .release = release,
                                     .opaque = e,
                                     .stop = e->request->stop});
    if (e->left_out)
        et_say(&settings->log, ET_LOG_WARNING, "left out %d file%s that %s was enrolled from",
               e->left_out, e->left_out == 1 ? "" : "s", settings->gallery);
    return err;
}

int et_evaluate(const et_settings *settings, const et_evaluation *request)
{
    if (!settings->gallery || !request->on_trial)
        return et_fail(&settings->log, ET_ERR_ARGUMENT,
                       "an evaluation needs a gallery, and somewhere to report");
    evaluation e = {.request = request};
    et_labelled list;
    e.fault =
        et_labelled_list(&list, request->folders, request->folder_count, NULL, &settings->log);
    int err = ET_OK;
    if (list.file_count && e.fault != ET_ERR_MEMORY && e.fault != ET_ERR_ARGUMENT)
        err = judge_all(&e, settings, &list);
    free(e.samples);
    et_context_close(&e.context);
    et_gallery_close(&e.gallery);
    et_labelled_free(&list);
    return err ? err : e.fault;
}

bool et_score_add(et_score *score, const et_trial *trial)
{
    const bool gets_name = trial->nearest && trial->chance <= score->false_names;
    const bool wrong = gets_name && strcmp(trial->nearest, trial->person) != 0;
    score->faceless += !trial->nearest;
    if (trial->enrolled) {
        score->known++;
        score->named += gets_name && !wrong;
        score->misnamed += wrong;
    } else if (trial->nearest) {
        score->strangers++;
        score->strangers_named += wrong;
    }
    return wrong;
}
