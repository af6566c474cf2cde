#include "util.h"

#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

void must(int status)
{
    if (!status)
        return;
    fprintf(stderr, "eigenfaces: %s\n", et_status_text(status));
    _Exit(EXIT_FAILURE); /* other threads may be at work */
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(MAX(count, 1), size);
    if (!memory)
        must(ET_ERR_MEMORY);
    return memory;
}

char *format_text(const char *format, ...)
{
    char *text;
    va_list values;
    va_start(values, format);
    if (vasprintf(&text, format, values) < 0)
        must(ET_ERR_MEMORY);
    va_end(values);
    return text;
}

et_subspace *fit_views(const float *views, int count, int dimension, double share)
{
    et_subspace *subspace;
    must(et_subspace_fit(&subspace, views, count, dimension, &(et_pca_settings){.share = share}));
    return subspace;
}

typedef struct job {
    const cli_state *cli;
    void (*work)(void *opaque, int i);
    void *opaque;
    int count;
    atomic_int next;
} job;

static void *take_work(void *opaque)
{
    job *j = opaque;
    for (int i = j->next++; i < j->count && !stopped(j->cli); i = j->next++) {
        j->work(j->opaque, i);
        console_progress(j->cli, (double)i / j->count, "");
    }
    return NULL;
}

int in_parallel(const cli_state *cli, int count, void (*work)(void *opaque, int i), void *opaque)
{
    cpu_set_t cores;
    int wanted = cli->settings.threads, started = 0;
    if (!wanted && !sched_getaffinity(0, sizeof cores, &cores))
        wanted = CPU_COUNT(&cores);
    job j = {cli, work, opaque, count, 0};
    pthread_t *helpers = allocate((size_t)wanted, sizeof *helpers);
    while (started + 1 < MIN(wanted, count) &&
           !pthread_create(&helpers[started], NULL, take_work, &j))
        started++;
    take_work(&j);
    while (started)
        pthread_join(helpers[--started], NULL);
    free(helpers);
    console_clear();
    return stopped(cli) ? ET_ERR_STOPPED : ET_OK;
}
