#include "gallery/matcher.h"

#include "base/log.h"
#include "base/name.h"
#include "base/util.h"
#include "gallery/odds.h"
#include "gallery/store.h"

#include <cblas.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLEAR_LEAD 1.0 /* in surprise: the nearest must be ten times likelier than a rival */
#define SURE_MARGIN 30

/* In a large neural gallery, only those whose first component is at least this near the track's
 * are compared in full. A name takes more than twice as much. */
#define SHORTLIST_COSINE 0.15f
enum { LARGE_GALLERY = 100 };

typedef struct person {
    char *name;
    et_signature *grades[ET_GRADES];
} person;

typedef struct people {
    person *items;
    int count, capacity;
    float *leads; /* for each grade, everyone's first component; NULL in a small gallery */
} people;

struct et_matcher {
    et_describer *describer;
    double false_names;
    int threads;
    et_stop stop;
    et_log log;
    atomic_int generation;
    pthread_rwlock_t lock; /* guards the people */
    people people;
};

int et_matcher_open(et_matcher **matcher, et_describer *describer, const et_settings *settings)
{
    *matcher = malloc(sizeof **matcher);
    if (!*matcher)
        return ET_ERR_MEMORY;
    **matcher = (et_matcher){.describer = describer,
                             .false_names = settings->false_names,
                             .threads = settings->threads,
                             .stop = settings->stop,
                             .log = settings->log,
                             .lock = PTHREAD_RWLOCK_INITIALIZER};
    return ET_OK;
}

static void free_people(people *list)
{
    for (int i = 0; i < list->count; i++) {
        free(list->items[i].name);
        for (int grade = 0; grade < ET_GRADES; grade++)
            free(list->items[i].grades[grade]);
    }
    free(list->items);
    free(list->leads);
}

void et_matcher_close(et_matcher **matcher)
{
    if (!*matcher)
        return;
    free_people(&(*matcher)->people);
    pthread_rwlock_destroy(&(*matcher)->lock);
    free(*matcher);
    *matcher = NULL;
}

typedef struct loading {
    const et_matcher *matcher;
    people people;
} loading;

static int add_person(void *opaque, const char *name, const void *likeness, size_t size)
{
    loading *load = opaque;
    if (et_stop_requested(&load->matcher->stop))
        return ET_ERR_STOPPED;
    if (!ET_APPEND(&load->people, (person){0}))
        return ET_ERR_MEMORY;
    person *added = &load->people.items[load->people.count - 1];
    if (!(added->name = strdup(name)))
        return ET_ERR_MEMORY;
    const int status = et_likeness_read(added->grades, likeness, size,
                                        et_describer_features(load->matcher->describer));
    if (status == ET_ERR_FORMAT)
        return et_fail(&load->matcher->log, status, "the gallery is damaged where it holds %s",
                       name);
    return status;
}

static int gather_leads(people *list, const et_features *features)
{
    if (list->count < LARGE_GALLERY || features->engine != ET_ENGINE_NEURAL)
        return ET_OK;
    const size_t dimension = (size_t)features->dimension;
    float *to = list->leads = calloc((size_t)list->count * ET_GRADES, dimension * sizeof *to);
    for (int grade = 0; to && grade < ET_GRADES; grade++)
        for (int i = 0; i < list->count; i++, to += dimension)
            if (list->items[i].grades[grade]->order)
                memcpy(to, list->items[i].grades[grade]->factor, dimension * sizeof *to);
    return to ? ET_OK : ET_ERR_MEMORY;
}

static bool is_shortlisted(const people *list, et_grade grade, int index, const et_signature *track)
{
    if (!list->leads || !track->order)
        return track->order || index == 0;
    const float *lead = list->leads + ((ptrdiff_t)grade * list->count + index) * track->dimension;
    return index == 0 ||
           fabsf(cblas_sdot(track->dimension, lead, 1, track->factor, 1)) >= SHORTLIST_COSINE;
}

int et_matcher_load(et_matcher *matcher, et_gallery *gallery)
{
    loading load = {.matcher = matcher};
    int status =
        et_gallery_likenesses(gallery, matcher->describer, matcher->threads, add_person, &load);
    if (!status)
        status = gather_leads(&load.people, et_describer_features(matcher->describer));
    if (!status) {
        pthread_rwlock_wrlock(&matcher->lock);
        const people old = matcher->people;
        matcher->people = load.people;
        load.people = old;
        matcher->generation++;
        pthread_rwlock_unlock(&matcher->lock);
    }
    free_people(&load.people);
    return status;
}

int et_matcher_generation(et_matcher *matcher)
{
    return matcher->generation;
}

double et_matcher_false_names(const et_matcher *matcher)
{
    return matcher->false_names;
}

void et_matcher_find(et_matcher *matcher, const et_signature *signature, et_match *match)
{
    const et_features *features = et_describer_features(matcher->describer);
    const et_grade grade = et_likeness_grade(features, signature);
    *match = (et_match){.distance = NAN, .chance = 1};
    pthread_rwlock_rdlock(&matcher->lock);
    const person *nearest = NULL;
    double best = -1, runner_up = -1;
    for (int i = 0; i < matcher->people.count; i++) {
        const person *p = &matcher->people.items[i];
        if (!is_shortlisted(&matcher->people, grade, i, signature))
            continue;
        const double overlap = et_signature_overlap(signature, p->grades[grade]);
        const double surprise = et_surprise(features->engine, signature, p->grades[grade], overlap);
        runner_up = fmax(runner_up, fmin(surprise, best));
        if (surprise > best) {
            best = surprise;
            nearest = p;
            match->distance = (float)sqrt(fmax(0, 2 - 2 * overlap));
        }
    }
    if (nearest) {
        (void)snprintf(match->name, sizeof match->name, "%s", nearest->name);
        match->chance = et_chance(best, matcher->people.count);
        match->contested = best - runner_up < CLEAR_LEAD &&
                           et_chance(runner_up, matcher->people.count) <= matcher->false_names;
        match->accepted = match->chance <= matcher->false_names && !match->contested;
        match->sure = match->accepted && match->chance * SURE_MARGIN <= matcher->false_names;
    }
    pthread_rwlock_unlock(&matcher->lock);
}

double et_matcher_chance_among(et_matcher *matcher, const et_signature *signature, et_strings names)
{
    const et_features *features = et_describer_features(matcher->describer);
    const et_grade grade = et_likeness_grade(features, signature);
    double best = 0;
    pthread_rwlock_rdlock(&matcher->lock);
    ET_EACH (p, &matcher->people)
        if (et_name_is_among(p->name, names))
            best = fmax(best, et_surprise_between(features->engine, signature, p->grades[grade]));
    pthread_rwlock_unlock(&matcher->lock);
    return et_chance(best, names.count);
}
