#include "trial.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct job {
    trial first;
    int groups;
    void (*run)(const trial *t, const void *test, scores *out);
    const void *test;
    pthread_mutex_t lock; /* protects `total` */
    scores total;
} job;

static void run_one(void *opaque, int index)
{
    job *j = opaque;
    trial t = j->first;
    t.people += index % j->groups * t.people_count;
    t.order += (size_t)(index / j->groups) * t.set->count;
    scores own = {0};
    j->run(&t, j->test, &own);

    pthread_mutex_lock(&j->lock);
    for (int i = 0; i < t.shares->count; i++) {
        j->total.at[i].right += own.at[i].right;
        j->total.at[i].asked += own.at[i].asked;
        j->total.at[i].orders += own.at[i].orders;
        j->total.at[i].models += own.at[i].models;
    }
    pthread_mutex_unlock(&j->lock);
}

int trials_run(const cli_state *cli, const faces *set, const protocol *plan,
               void (*run)(const trial *t, const void *test, scores *out), const void *test,
               scores *out)
{
    const int group = protocol_group(plan, set);
    int *shuffled = faces_shuffle(set, plan->trials, plan->seed);
    job j = {.first = {cli, set, set->people, group, plan->orders ? plan->orders : shuffled,
                       &plan->shares},
             .groups = set->people_count / group,
             .run = run,
             .test = test,
             .lock = PTHREAD_MUTEX_INITIALIZER};
    const int err = in_parallel(cli, j.groups * MAX(plan->trials, 1), run_one, &j);
    *out = j.total;
    free(shuffled);
    return err;
}

double scores_percent(const scores *all, const shares *over)
{
    double sum = 0;
    for (int i = 0; i < over->count; i++)
        sum += score_percent(all->at[i]);
    return sum / over->count;
}
