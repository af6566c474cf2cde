#include "base/workers.h"

#include "base/log.h"
#include "base/util.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct outcome {
    bool ready;
    int status;
} outcome;

typedef struct crew {
    const et_jobs *jobs;
    pthread_mutex_t lock; /* protects all below */
    pthread_cond_t changed;
    outcome *outcomes;
    int started, finished;
    int end; /* the first job that will never start */
} crew;

/* `err` is the run's status so far, and so is the result. */
static int finish_job(const et_jobs *jobs, int index, int status, int err)
{
    if (!err)
        err = jobs->finish(jobs->opaque, index, status);
    if (jobs->release)
        jobs->release(jobs->opaque, index);
    return err;
}

static int run_alone(const et_jobs *jobs)
{
    int err = ET_OK;
    for (int i = 0; !err && i < jobs->count; i++)
        err = et_stop_requested(&jobs->stop)
                  ? ET_ERR_STOPPED
                  : finish_job(jobs, i, jobs->work(jobs->opaque, i), ET_OK);
    return err;
}

static void *work(void *opaque)
{
    crew *c = opaque;
    const et_jobs *jobs = c->jobs;
    pthread_mutex_lock(&c->lock);
    while (c->started < c->end) {
        if (et_stop_requested(&jobs->stop)) {
            c->end = c->started;
        } else if (jobs->ahead && c->started - c->finished >= jobs->ahead) {
            pthread_cond_wait(&c->changed, &c->lock);
            continue;
        } else {
            const int index = c->started++;
            pthread_mutex_unlock(&c->lock);
            const int status = jobs->work(jobs->opaque, index);
            pthread_mutex_lock(&c->lock);
            c->outcomes[index] = (outcome){true, status};
        }
        pthread_cond_broadcast(&c->changed);
    }
    pthread_mutex_unlock(&c->lock);
    return NULL;
}

static int finish_in_order(crew *c)
{
    int err = ET_OK;
    pthread_mutex_lock(&c->lock);
    while (c->finished < c->end) {
        const int index = c->finished;
        if (!c->outcomes[index].ready) {
            pthread_cond_wait(&c->changed, &c->lock);
            continue;
        }
        pthread_mutex_unlock(&c->lock);
        err = finish_job(c->jobs, index, c->outcomes[index].status, err);
        pthread_mutex_lock(&c->lock);
        c->finished++;
        if (err)
            c->end = c->started;
        pthread_cond_broadcast(&c->changed);
    }
    pthread_mutex_unlock(&c->lock);
    return !err && c->finished < c->jobs->count ? ET_ERR_STOPPED : err;
}

int et_jobs_run(const et_jobs *jobs)
{
    const int wanted = ET_MIN(jobs->threads, jobs->count);
    if (wanted <= 1)
        return run_alone(jobs);
    crew c = {.jobs = jobs,
              .lock = PTHREAD_MUTEX_INITIALIZER,
              .changed = PTHREAD_COND_INITIALIZER,
              .outcomes = calloc((size_t)jobs->count, sizeof *c.outcomes),
              .end = jobs->count};
    pthread_t *threads = calloc((size_t)wanted, sizeof *threads);
    int running = 0;
    while (c.outcomes && threads && running < wanted &&
           !pthread_create(&threads[running], NULL, work, &c))
        running++;
    const int err = running ? finish_in_order(&c) : run_alone(jobs);
    while (running)
        pthread_join(threads[--running], NULL);
    free(threads);
    free(c.outcomes);
    return err;
}
