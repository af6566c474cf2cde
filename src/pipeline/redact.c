/* Jobs that hide faces. */
#include <eigentrack/gallery.h>

#include "base/log.h"
#include "pipeline/context.h"
#include "pipeline/run.h"

#include <stdlib.h>
#include <string.h>

/* The people to keep or to hide, named as galleries and corrections have them. */
typedef struct chosen {
    char (*names)[ET_MAX_NAME + 1];
    const char **items;
} chosen;

static int check_enrolled(const et_running *run, const char *name)
{
    const char *path = et_context_gallery(run->context);
    if (!path && run->job->corrections)
        return et_fail(run->log, ET_ERR_NOT_FOUND, "%s: nobody is called %s", run->job->corrections,
                       name);
    if (!path)
        return et_fail(run->log, ET_ERR_ARGUMENT, "a gallery is needed to know who %s is", name);
    et_gallery *gallery = NULL;
    et_crop *crops = NULL;
    int count, status = et_gallery_open(&gallery, path, ET_GALLERY_READ, run->log);
    if (!status)
        status = et_gallery_crops(gallery, name, &crops, &count);
    free(crops);
    et_gallery_close(&gallery);
    return status;
}

/* A name that is mistyped must not pass: with `only`, nobody would be hidden. Strangers can be
 * chosen only from corrections, since another analysis may number them differently. */
static int look_up(const et_running *run, char name[ET_MAX_NAME + 1], const char *typed)
{
    (void)snprintf(name, ET_MAX_NAME + 1, "%s", typed);
    if (et_corrections_mention(&run->script.corrections, name))
        return ET_OK;
    const int status = et_name_normalise(name, typed, run->log);
    if (status || et_corrections_mention(&run->script.corrections, name))
        return status;
    return check_enrolled(run, name);
}

static int choose(const et_running *run, chosen *c, et_strings *list)
{
    c->names = calloc((size_t)list->count + 1, sizeof *c->names);
    c->items = calloc((size_t)list->count + 1, sizeof *c->items);
    int status = c->names && c->items ? ET_OK : ET_ERR_MEMORY;
    for (int i = 0; !status && i < list->count; i++) {
        c->items[i] = c->names[i];
        status = look_up(run, c->names[i], list->items[i]);
    }
    list->items = c->items;
    return status;
}

static int check_redaction(const et_running *run)
{
    const et_redaction *redaction = run->redaction;
    if (redaction->keep.count && redaction->only.count)
        return et_fail(run->log, ET_ERR_ARGUMENT, "--keep and --only exclude each other");
    if ((unsigned)redaction->cover > ET_COVER_BOX)
        return et_fail(run->log, ET_ERR_ARGUMENT, "no such cover");
    if (run->inputs.count > 1)
        return et_fail(run->log, ET_ERR_ARGUMENT, "a redaction takes one input, not %d",
                       run->inputs.count);
    return ET_OK;
}

int et_redact(et_context *context, const et_job *job, const et_redaction *redaction)
{
    et_redaction checked = *redaction;
    et_running run = {.context = context, .job = job, .redaction = &checked};
    chosen people = {0};
    int status = et_running_begin(&run);
    if (!status)
        status = check_redaction(&run);
    if (!status)
        status = choose(&run, &people, checked.keep.count ? &checked.keep : &checked.only);
    if (!status && run.roster)
        et_roster_seek(run.roster, checked.only);
    if (!status)
        status = et_running_analyse(&run);
    status = et_running_end(&run, status);
    free(people.names);
    free((void *)people.items);
    return status;
}
