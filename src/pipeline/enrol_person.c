#include "pipeline/enrol_person.h"

#include "base/log.h"
#include "base/workers.h"
#include "pipeline/enrol_figures.h"
#include "pipeline/survey.h"

#include <stdio.h>
#include <stdlib.h>

enum { LISTED_FIGURES = 12 };

typedef struct source {
    et_digest digest; /* empty for a pipe, and for a file that could not be read whole */
    bool repeated;
    int status;
} source;

typedef struct dossier {
    et_intake *intake;
    const et_paths *files;
    et_applicant *applicant;
    int threads_each;
    source *sources; /* one of each for each file */
    et_lineup *lineups;
} dossier;

static int read_file(void *opaque, int index)
{
    const dossier *d = opaque;
    et_intake *intake = d->intake;
    const et_enrolment *request = intake->request;
    const char *path = d->files->items[index];
    source *s = &d->sources[index];
    s->digest = et_digest_file(path, request->face, &request->stop);

    int err = ET_OK;
    pthread_mutex_lock(&intake->lock);
    if (request->on_progress)
        request->on_progress(request->opaque, (double)intake->files_read++ / intake->file_count,
                             path);
    if (intake->gallery && *s->digest.text)
        err = et_gallery_knows_source(intake->gallery, d->applicant->addition.name, &s->digest,
                                      &s->repeated);
    pthread_mutex_unlock(&intake->lock);

    if (!err && !s->repeated)
        s->status = et_lineup_read(&d->lineups[index], intake->context, path, d->threads_each,
                                   &request->stop);
    return err;
}

static int note_file(void *opaque, int index, int status)
{
    const dossier *d = opaque;
    source *s = &d->sources[index];
    et_lineup *lineup = &d->lineups[index];
    if (status || et_survey_is_hopeless(s->status))
        return status ? status : s->status;
    if (s->status) {
        d->applicant->fault = s->status;
        s->digest = (et_digest){""};
    }
    if (s->status && s->status != ET_ERR_DAMAGED)
        et_lineup_free(lineup);
    const int face = d->intake->request->face;
    if (face && face <= lineup->figures.count) {
        et_lineup_sort_from_left(lineup);
        lineup->subject = &lineup->figures.items[face - 1];
    }
    return ET_OK;
}

/* Lists the most prominent figures, under the numbers by which they can be picked. */
static void explain_ambiguity(const et_log *log, const char *path, const char *name,
                              et_lineup *lineup)
{
    const int count = lineup->figures.count;
    const double least = lineup->figures.items[ET_MIN(count, LISTED_FIGURES) - 1].prominence;
    et_say(log, ET_LOG_WARNING, "%s: skipped: none of its %d faces is clearly %s", path, count,
           name);
    et_lineup_sort_from_left(lineup);
    for (int i = 0; i < count; i++) {
        const et_figure *figure = &lineup->figures.items[i];
        const long seconds = lround(figure->time);
        char when[32] = "";
        if (!lineup->still)
            (void)snprintf(when, sizeof when, " from %ld:%02ld", seconds / 60, seconds % 60);
        if (figure->prominence >= least)
            et_say(log, ET_LOG_INFO, "  face %d is %.0f%% across and %.0f%% down%s", i + 1,
                   100 * figure->place.x, 100 * figure->place.y, when);
    }
}

/* Takes the crops of the file's subject, or says why not. */
static int collect(const dossier *d, int index)
{
    const et_log *log = et_context_log(d->intake->context);
    const char *path = d->files->items[index];
    const source *s = &d->sources[index];
    et_lineup *lineup = &d->lineups[index];
    et_addition *addition = &d->applicant->addition;
    et_enrolled *outcome = &d->applicant->outcome;
    if (lineup->subject) {
        outcome->added++;
        et_say(log, ET_LOG_DEBUG, "%s: of %d, took the face %.0f%% across and %.0f%% down", path,
               lineup->figures.count, 100 * lineup->subject->place.x,
               100 * lineup->subject->place.y);
        if (*s->digest.text && !ET_APPEND(&addition->sources, s->digest))
            return ET_ERR_MEMORY;
        return et_crops_append(&addition->crops, lineup->subject->crops.items,
                               lineup->subject->crops.count);
    }
    if (s->repeated) {
        outcome->repeated++;
    } else if (lineup->figures.count && d->intake->request->face) {
        et_say(log, ET_LOG_WARNING, "%s: skipped: there is no face %d, only %d", path,
               d->intake->request->face, lineup->figures.count);
    } else if (lineup->figures.count == 1) {
        outcome->ambiguous++;
        et_say(log, ET_LOG_WARNING, "%s: skipped: its one face does not look like the others of %s",
               path, addition->name);
    } else if (lineup->figures.count) {
        outcome->ambiguous++;
        explain_ambiguity(log, path, addition->name, lineup);
    } else if (!s->status) {
        et_say(log, ET_LOG_WARNING, "%s: skipped: no face found", path);
    }
    return ET_OK;
}

/* Does what saving will do to the person's crops, so as to make the likeness outside the lock. */
static int foresee(et_applicant *applicant, et_crops *known, et_context *context)
{
    et_addition *addition = &applicant->addition;
    int err = et_crops_append(known, addition->crops.items, addition->crops.count);
    if (!err)
        err = et_crops_thin(known, ET_PERSON_CROPS);
    applicant->outcome.crop_count = known->count;
    if (!err && addition->crops.count)
        err = et_likeness_of(&addition->likeness, et_context_describer(context), known);
    return err;
}

static int weigh(const dossier *d)
{
    et_intake *intake = d->intake;
    et_crops known = {0};
    int err = ET_OK;
    pthread_mutex_lock(&intake->lock);
    if (intake->gallery)
        err = et_gallery_known_crops(intake->gallery, d->applicant->addition.name, &known);
    pthread_mutex_unlock(&intake->lock);
    if (!err && !intake->request->face)
        err = et_lineups_choose(d->lineups, d->files->count, &known, intake->context);
    for (int i = 0; !err && i < d->files->count; i++)
        err = collect(d, i);
    if (!err)
        err = foresee(d->applicant, &known, intake->context);
    free(known.items);
    return err;
}

int et_applicant_prepare(et_applicant *applicant, et_intake *intake,
                         const et_labelled_person *person, int threads)
{
    const int count = person->files.count;
    applicant->addition.name = person->name;
    applicant->outcome = (et_enrolled){.name = person->name, .files = count};
    dossier d = {.intake = intake,
                 .files = &person->files,
                 .applicant = applicant,
                 .threads_each = ET_MAX(threads / count, 1),
                 .sources = calloc((size_t)count, sizeof *d.sources),
                 .lineups = calloc((size_t)count, sizeof *d.lineups)};
    const et_jobs jobs = {.count = count,
                          .threads = threads,
                          .work = read_file,
                          .finish = note_file,
                          .opaque = &d,
                          .stop = intake->request->stop};
    int err = d.sources && d.lineups ? et_jobs_run(&jobs) : ET_ERR_MEMORY;
    if (!err)
        err = weigh(&d);
    for (int i = 0; d.lineups && i < count; i++)
        et_lineup_free(&d.lineups[i]);
    free(d.lineups);
    free(d.sources);
    return err;
}

void et_applicant_free(et_applicant *applicant)
{
    free(applicant->addition.crops.items);
    free(applicant->addition.sources.items);
    free(applicant->addition.likeness.bytes);
    *applicant = (et_applicant){0};
}
