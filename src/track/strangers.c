#include "track/strangers.h"

#include "gallery/odds.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { REMEMBERED = 2048 };
#define NEAR_SURPRISE 2.5
#define MOST_EVIDENCE 8 /* so that a stranger's signature keeps up with their looks */

typedef struct stranger {
    int number;
    et_signature *signature;
} stranger;

struct et_strangers {
    et_features features;
    pthread_mutex_t lock;     /* guards all that follows */
    ET_ARRAY(stranger) known; /* the latest seen last */
    int last_number;
};

int et_strangers_open(et_strangers **strangers, const et_features *features)
{
    *strangers = malloc(sizeof **strangers);
    if (!*strangers)
        return ET_ERR_MEMORY;
    **strangers = (et_strangers){.features = *features, .lock = PTHREAD_MUTEX_INITIALIZER};
    return ET_OK;
}

void et_strangers_close(et_strangers **strangers)
{
    et_strangers *s = *strangers;
    if (!s)
        return;
    for (int i = 0; i < s->known.count; i++)
        free(s->known.items[i].signature);
    free(s->known.items);
    pthread_mutex_destroy(&s->lock);
    free(s);
    *strangers = NULL;
}

static bool is_among(const et_numbers *numbers, int number)
{
    for (int i = 0; i < numbers->count; i++)
        if (numbers->items[i] == number)
            return true;
    return false;
}

int et_strangers_find(et_strangers *strangers, const et_signature *signature, const et_clues *clues)
{
    pthread_mutex_lock(&strangers->lock);
    int nearest = 0;
    double best = 0;
    for (int i = 0; i < strangers->known.count; i++) {
        const stranger *s = &strangers->known.items[i];
        const double surprise =
            et_surprise_between(strangers->features.engine, signature, s->signature);
        if (surprise <= best || is_among(&clues->busy, s->number))
            continue;
        if (et_chance(surprise, strangers->known.count) <= clues->risk ||
            (surprise >= NEAR_SURPRISE && is_among(&clues->near, s->number))) {
            best = surprise;
            nearest = s->number;
        }
    }
    pthread_mutex_unlock(&strangers->lock);
    return nearest;
}

/* Takes a stranger off the list, and returns their signature if they were on it. */
static et_signature *take(et_strangers *strangers, int number)
{
    for (int i = 0; i < strangers->known.count; i++) {
        stranger *s = &strangers->known.items[i];
        if (s->number != number)
            continue;
        et_signature *signature = s->signature;
        ET_REMOVE(&strangers->known, i);
        return signature;
    }
    return NULL;
}

int et_strangers_learn(et_strangers *strangers, int *number, const et_signature *signature)
{
    pthread_mutex_lock(&strangers->lock);
    if (!*number)
        *number = ++strangers->last_number;
    et_signature *known = take(strangers, *number);
    int status = known ? et_signature_absorb(&known, signature, &strangers->features)
                       : et_signature_read(&known, signature, et_signature_size(signature),
                                           &strangers->features);
    if (strangers->known.count == REMEMBERED)
        free(take(strangers, strangers->known.items[0].number));
    if (!status && ET_APPEND(&strangers->known, (stranger){*number, known})) {
        known->support.evidence = ET_MIN(known->support.evidence, MOST_EVIDENCE);
    } else {
        free(known);
        status = ET_ERR_MEMORY;
    }
    pthread_mutex_unlock(&strangers->lock);
    return status;
}

void et_strangers_forget(et_strangers *strangers, int number)
{
    pthread_mutex_lock(&strangers->lock);
    free(take(strangers, number));
    pthread_mutex_unlock(&strangers->lock);
}

void et_stranger_name(char name[ET_MAX_NAME + 1], int number)
{
    (void)snprintf(name, ET_MAX_NAME + 1, "unknown-%d", number);
}
