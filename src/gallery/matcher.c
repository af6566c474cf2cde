#include "gallery/matcher.h"

#include "base/log.h"
#include "base/util.h"
#include "gallery/odds.h"
#include "gallery/store.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLEAR_LEAD 1.0 /* in surprise: the nearest must be ten times likelier than a rival */
#define SURE_MARGIN 30

typedef struct person {
    char *name;
    et_signature *grades[ET_GRADES];
} person;

typedef ET_ARRAY(person) people;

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

int et_matcher_load(et_matcher *matcher, et_gallery *gallery)
{
    loading load = {.matcher = matcher};
    const int status =
        et_gallery_likenesses(gallery, matcher->describer, matcher->threads, add_person, &load);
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
