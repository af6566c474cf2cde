#include "output/outputs.h"

#include "base/log.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether two files that need not exist yet have one name in one folder. */
static bool is_same_place(const char *a, const char *b)
{
    char copies[2][PATH_MAX];
    struct stat folders[2];
    if (!stat(a, &folders[0]) && !stat(b, &folders[1]))
        return is_same_file(&folders[0], &folders[1]) && S_ISREG(folders[0].st_mode);
    (void)snprintf(copies[0], PATH_MAX, "%s", a);
    (void)snprintf(copies[1], PATH_MAX, "%s", b);
    const char *leaves[2] = {strrchr(a, '/'), strrchr(b, '/')};
    return !strcmp(leaves[0] ? leaves[0] + 1 : a, leaves[1] ? leaves[1] + 1 : b) &&
           !stat(dirname(copies[0]), &folders[0]) && !stat(dirname(copies[1]), &folders[1]) &&
           is_same_file(&folders[0], &folders[1]);
}

static int check_unique(const et_outputs *outputs, const et_sink *sink)
{
    for (const et_sink *other = outputs->sinks; other < sink; other++)
        if (is_same_place(other->path, sink->path))
            return et_fail(sink->log, ET_ERR_ARGUMENT, "%s: given as an output twice", sink->path);
    return ET_OK;
}

int et_outputs_choose(et_outputs *outputs, const et_job *job, const et_redaction *redaction,
                      const et_log *log)
{
    static const char *const standard_output = "-";
    const et_strings wanted = job->outputs.count ? job->outputs : (et_strings){&standard_output, 1};
    *outputs = (et_outputs){.sinks = calloc((size_t)wanted.count, sizeof(et_sink))};
    int status = outputs->sinks ? ET_OK : ET_ERR_MEMORY;
    for (int i = 0; !status && i < wanted.count; i++) {
        et_sink *sink = &outputs->sinks[outputs->count++];
        *sink = (et_sink){.job = job, .redaction = redaction, .log = log};
        status = et_sink_choose(sink, wanted.items[i]);
        if (!status)
            status = check_unique(outputs, sink);
        if (!status)
            outputs->traits |= sink->format->traits;
    }
    return status;
}

static bool look_up(const char *path, int standard_fd, struct stat *facts)
{
    return !(strcmp(path, "-") ? stat(path, facts) : fstat(standard_fd, facts));
}

int et_outputs_spare(const et_outputs *outputs, const char *path, const char *role)
{
    struct stat spared, output;
    if (!path || !look_up(path, STDIN_FILENO, &spared) || !S_ISREG(spared.st_mode))
        return ET_OK;
    for (int i = 0; i < outputs->count; i++) {
        const et_sink *sink = &outputs->sinks[i];
        if (look_up(sink->path, STDOUT_FILENO, &output) && is_same_file(&output, &spared))
            return et_fail(sink->log, ET_ERR_EXISTS, "%s: is %s, which is never overwritten",
                           et_sink_is_stdout(sink) ? path : sink->path, role);
    }
    return ET_OK;
}

int et_outputs_open(et_outputs *outputs, bool live)
{
    int status = ET_OK;
    for (int i = 0; !status && i < outputs->count; i++)
        status = et_sink_open(&outputs->sinks[i]);
    for (int i = 0; !status && i < outputs->count; i++)
        status = et_sink_begin(&outputs->sinks[i], live);
    return status;
}

void et_outputs_close(et_outputs *outputs)
{
    for (int i = 0; i < outputs->count; i++)
        et_sink_close(&outputs->sinks[i]);
    free(outputs->sinks);
    *outputs = (et_outputs){0};
}
