/* Prepares people side by side, and saves them one by one in the order of their names. */
#include "pipeline/enrol_person.h"

#include "base/log.h"
#include "base/name.h"
#include "base/workers.h"
#include "pipeline/context.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct enrolment {
    const et_settings *settings;
    et_intake intake;
    et_labelled list;
    et_applicant *applicants; /* one for each person */
    int fault;                /* the latest error that did not stop the rest */
} enrolment;

static int prepare(void *opaque, int index)
{
    enrolment *e = opaque;
    const int threads = et_context_threads(e->intake.context) / e->list.people.count;
    return et_applicant_prepare(&e->applicants[index], &e->intake, &e->list.people.items[index],
                                ET_MAX(threads, 1));
}

static int open_gallery(enrolment *e, et_engine engine)
{
    const int err =
        et_gallery_create(&e->intake.gallery, e->settings->gallery, engine, &e->settings->log);
    return err ? err : et_gallery_require_engine(e->intake.gallery, engine);
}

static int save(enrolment *e, const et_addition *addition)
{
    et_intake *intake = &e->intake;
    pthread_mutex_lock(&intake->lock);
    int err = intake->gallery ? ET_OK : open_gallery(e, et_context_engine(intake->context));
    if (!err)
        err = et_gallery_add(intake->gallery, addition);
    pthread_mutex_unlock(&intake->lock);
    return err;
}

static int admit(void *opaque, int index, int err)
{
    enrolment *e = opaque;
    const et_applicant *applicant = &e->applicants[index];
    const et_enrolled *outcome = &applicant->outcome;
    const et_enrolment *request = e->intake.request;
    if (!err && outcome->added)
        err = save(e, &applicant->addition);
    if (err)
        return err;
    if (applicant->fault)
        e->fault = applicant->fault;
    else if (!outcome->crop_count)
        e->fault = et_fail(&e->settings->log, ET_ERR_NOT_FOUND,
                           "%s is not enrolled: no file gave a face", outcome->name);
    if (request->on_person)
        request->on_person(request->opaque, outcome);
    return ET_OK;
}

static void release(void *opaque, int index)
{
    const enrolment *e = opaque;
    et_applicant_free(&e->applicants[index]);
}

static void drop_strangers(et_labelled *list, const et_log *log)
{
    int kept = 0;
    for (int i = 0; i < list->people.count; i++) {
        et_labelled_person *person = &list->people.items[i];
        if (!et_name_is_stranger(person->name)) {
            list->people.items[kept++] = *person;
            continue;
        }
        et_say(log, ET_LOG_WARNING, "%s: skipped: rename it after the person to enrol them",
               person->name);
        list->file_count -= person->files.count;
        et_paths_free(&person->files);
    }
    list->people.count = kept;
}

static int list_people(enrolment *e)
{
    const et_enrolment *request = e->intake.request;
    const et_log *log = &e->settings->log;
    char name[ET_MAX_NAME + 1];
    const int err = request->name ? et_name_normalise(name, request->name, log) : ET_OK;
    if (err)
        return err;
    e->fault = et_labelled_list(&e->list, request->inputs, request->input_count,
                                request->name ? name : NULL, log);
    if (e->fault == ET_ERR_MEMORY || e->fault == ET_ERR_ARGUMENT)
        return e->fault;
    drop_strangers(&e->list, log);
    e->intake.file_count = e->list.file_count;
    if (e->list.people.count > ET_MAX_PEOPLE)
        return et_fail(log, ET_ERR_LIMIT, "%s: a gallery holds at most %d people",
                       e->settings->gallery, ET_MAX_PEOPLE);
    if (e->list.people.count)
        return ET_OK;
    return e->fault ? e->fault : et_fail(log, ET_ERR_NOT_FOUND, "there is nobody to enrol");
}

/* The context needs the gallery's engine, but none of its people. */
static int open_context(enrolment *e)
{
    et_settings settings = *e->settings;
    struct stat facts;
    if (!stat(settings.gallery, &facts) && facts.st_size) {
        const int err = open_gallery(e, settings.engine);
        if (err)
            return err;
        settings.engine = et_gallery_engine(e->intake.gallery);
    }
    settings.gallery = NULL;
    return et_context_open(&e->intake.context, &settings);
}

static int admit_everyone(enrolment *e)
{
    const int threads = et_context_threads(e->intake.context);
    e->applicants = calloc((size_t)e->list.people.count, sizeof *e->applicants);
    if (!e->applicants)
        return ET_ERR_MEMORY;
    return et_jobs_run(&(et_jobs){.count = e->list.people.count,
                                  .threads = threads,
                                  .ahead = 16 * threads,
                                  .work = prepare,
                                  .finish = admit,
                                  .release = release,
                                  .opaque = e,
                                  .stop = e->intake.request->stop});
}

int et_enroll(const et_settings *settings, const et_enrolment *request)
{
    if (!settings->gallery || request->face < 0)
        return et_fail(&settings->log, ET_ERR_ARGUMENT,
                       "enrolment needs a gallery, and counts faces from 1");
    enrolment e = {.settings = settings,
                   .intake = {.request = request, .lock = PTHREAD_MUTEX_INITIALIZER}};
    int err = list_people(&e);
    if (!err)
        err = open_context(&e);
    if (!err)
        err = admit_everyone(&e);
    free(e.applicants);
    et_labelled_free(&e.list);
    et_context_close(&e.intake.context);
    et_gallery_close(&e.intake.gallery);
    return err ? err : e.fault;
}
