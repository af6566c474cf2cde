#include "pipeline/context.h"

#include "base/log.h"
#include "gallery/odds.h"
#include "gallery/store.h"

#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#define SAME_PERSON_SURPRISE 4.0

struct et_context {
    et_settings settings; /* settled, and without the caller's strings */
    et_parts parts;
    et_meter meter;
    char *gallery_path;
    pthread_mutex_t lock; /* guards the gallery */
    et_gallery *gallery;
};

void et_settings_default(et_settings *settings)
{
    *settings = (et_settings){.false_names = 0.005};
}

static int core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
}

static int check_settings(const et_settings *s)
{
    if (!(s->false_names > 0 && s->false_names <= 0.5))
        return et_fail(&s->log, ET_ERR_ARGUMENT,
                       "the share of false names must be above 0 and at most 0.5");
    if (s->threads < 0)
        return et_fail(&s->log, ET_ERR_ARGUMENT, "the number of threads cannot be negative");
    if ((unsigned)s->engine > ET_ENGINE_CLASSIC)
        return et_fail(&s->log, ET_ERR_ARGUMENT, "there is no such engine");
    return ET_OK;
}

/* Opens the gallery, whose engine settles the context's if that is still open. */
static int open_gallery(et_context *context, et_gallery **gallery)
{
    et_settings *s = &context->settings;
    const int status = et_gallery_open(gallery, context->gallery_path, ET_GALLERY_READ, &s->log);
    if (status)
        return status;
    if (s->engine == ET_ENGINE_DEFAULT)
        s->engine = et_gallery_engine(*gallery);
    return et_gallery_require_engine(*gallery, s->engine);
}

static int open_parts(et_context *context)
{
    et_settings *s = &context->settings;
    et_parts *parts = &context->parts;
    int status = ET_OK;
    if (s->gallery) {
        context->gallery_path = strdup(s->gallery);
        status = context->gallery_path ? open_gallery(context, &context->gallery) : ET_ERR_MEMORY;
    }
    if (s->engine == ET_ENGINE_DEFAULT)
        s->engine = ET_ENGINE_NEURAL;
    if (!s->threads)
        s->threads = core_count();
    if (!status)
        status = et_detector_open(&parts->detector, s);
    if (!status)
        status = et_describer_open(&parts->describer, s);
    if (!status)
        status = et_strangers_open(&parts->strangers, et_describer_features(parts->describer));
    if (!status)
        status = et_matcher_open(&parts->matcher, parts->describer, s);
    if (!status && context->gallery)
        status = et_matcher_load(parts->matcher, context->gallery);
    s->gallery = s->models = NULL;
    return status;
}

int et_context_open(et_context **context, const et_settings *settings)
{
    *context = NULL;
    int status = check_settings(settings);
    if (status)
        return status;
    if (!(*context = malloc(sizeof **context)))
        return ET_ERR_MEMORY;
    **context = (et_context){.settings = *settings, .lock = PTHREAD_MUTEX_INITIALIZER};
    (*context)->parts = (et_parts){.meter = &(*context)->meter, .log = settings->log};
    if ((status = open_parts(*context)))
        et_context_close(context);
    return status;
}

void et_context_close(et_context **context)
{
    et_context *c = *context;
    if (!c)
        return;
    et_matcher_close(&c->parts.matcher);
    et_strangers_close(&c->parts.strangers);
    et_describer_close(&c->parts.describer);
    et_detector_close(&c->parts.detector);
    et_gallery_close(&c->gallery);
    pthread_mutex_destroy(&c->lock);
    free(c->gallery_path);
    free(c);
    *context = NULL;
}

int et_context_refresh(et_context *context)
{
    int status = ET_OK;
    pthread_mutex_lock(&context->lock);
    if (context->gallery && et_gallery_changed(context->gallery)) {
        et_gallery *fresh = NULL;
        status = open_gallery(context, &fresh);
        if (!status)
            status = et_matcher_load(context->parts.matcher, fresh);
        et_gallery_close(status ? &fresh : &context->gallery);
        if (fresh)
            context->gallery = fresh;
    }
    pthread_mutex_unlock(&context->lock);
    return status;
}

int et_context_describe(et_context *context, const et_crop *crops, int count,
                        et_subspace **subspace)
{
    if (count < 1)
        return et_fail(&context->settings.log, ET_ERR_ARGUMENT, "there is no crop to describe");
    return et_describer_fit(context->parts.describer, crops, count, subspace);
}

const et_log *et_context_log(const et_context *context)
{
    return &context->settings.log;
}

et_engine et_context_engine(const et_context *context)
{
    return context->settings.engine;
}

int et_context_threads(const et_context *context)
{
    return context->settings.threads;
}

static bool has_every_core(const et_context *context)
{
    return context->settings.threads >= core_count();
}

/* A heavy input will outlast the others, and should not then be left on one core. Its threads are
 * fixed when it opens, so under a tighter bound it cannot have them. */
int et_context_share(const et_context *context, int inputs, double weight)
{
    const int threads = context->settings.threads, even = ET_MAX(1, threads / inputs);
    return has_every_core(context) ? ET_MAX(even, (int)ceil(threads * weight - 0.25)) : even;
}

/* The follower and the namer have a thread each. With the whole machine to use, the decoder may
 * fill the time that they leave idle; under a tighter bound it must not. */
int et_context_decoders(const et_context *context, int threads)
{
    return has_every_core(context) ? threads : ET_MAX(1, threads - 2);
}

et_describer *et_context_describer(et_context *context)
{
    return context->parts.describer;
}

et_parts *et_context_parts(et_context *context)
{
    return &context->parts;
}

int et_context_open_roster(et_context *context, et_roster **roster)
{
    return et_roster_open(roster, context->parts.describer, context->parts.matcher);
}

bool et_context_same_person(const et_context *context, const et_subspace *a, const et_subspace *b)
{
    const et_support sharp = {1, ET_CROP_SIDE};
    et_signature *first = NULL, *second = NULL;
    const bool same =
        !et_signature_make(&first, a, sharp) && !et_signature_make(&second, b, sharp) &&
        et_surprise_between(context->settings.engine, first, second) >= SAME_PERSON_SURPRISE;
    free(first);
    free(second);
    return same;
}

const char *et_context_gallery(const et_context *context)
{
    return context->gallery_path;
}
