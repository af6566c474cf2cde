/* Runs numbered jobs on several threads, and finishes them in order on the caller's. */
#ifndef ET_BASE_WORKERS_H
#define ET_BASE_WORKERS_H

#include <eigentrack/common.h>

typedef struct et_jobs {
    int count;
    int threads; /* with 1, or with one job, all happens on the caller's thread */
    int ahead;   /* the most jobs that are started and not yet finished; 0 sets no limit */
    int (*work)(void *opaque, int index);
    /* Gets what `work` returned. An error from here ends the run: no more jobs start. */
    int (*finish)(void *opaque, int index, int status);
    /* Called last for every job that was started, finished or not. May be NULL. */
    void (*release)(void *opaque, int index);
    void *opaque;
    et_stop stop; /* keeps more jobs from starting; those under way are still finished */
} et_jobs;

/* Returns the error of `finish`, or ET_ERR_STOPPED if jobs were left out, or ET_OK. */
int et_jobs_run(const et_jobs *jobs);

#endif
