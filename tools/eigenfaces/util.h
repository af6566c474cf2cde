/* What all of eigenfaces leans on. Its files are written in one go from memory, so it may simply
 * leave when memory runs out. */
#ifndef EIGENFACES_UTIL_H
#define EIGENFACES_UTIL_H

#include "common/cli.h"

#include <sys/param.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define CLAMP(x, low, high) MIN(MAX(x, low), high)

/* Logs an error and yields `status`. */
#define fail(cli, status, ...) (console_say(cli, ET_LOG_ERROR, __VA_ARGS__), (status))

/* Ends the program unless `status` is ET_OK. */
void must(int status);

/* Zeroed, and never NULL. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

/* The caller frees the text. */
__attribute__((format(printf, 1, 2), returns_nonnull)) char *format_text(const char *format, ...);

/* Fits with gamma 0, as the papers do. */
et_subspace *fit_views(const float *views, int count, int dimension, double share);

static inline bool stopped(const cli_state *cli)
{
    return cli->stop.requested(cli->stop.opaque);
}

/* Calls work(opaque, i) for each i below `count`, on as many threads as --threads allows.
 * Returns ET_OK, or ET_ERR_STOPPED with some calls not made. */
int in_parallel(const cli_state *cli, int count, void (*work)(void *opaque, int i), void *opaque);

#endif
