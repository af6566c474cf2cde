/* Files that appear whole or not at all. One has no name while it is written, so that even a
 * killed process leaves nothing behind. */
#ifndef ET_BASE_ATOMIC_H
#define ET_BASE_ATOMIC_H

#include <eigentrack/common.h>

#include <sys/types.h>

typedef struct et_atomic {
    int fd;           /* can be read, written and sought, unless the path is a pipe or a device */
    const char *name; /* borrowed, for messages */
    char *path;       /* with links followed */
    mode_t mode;
    bool overwrite;
    bool linkable; /* the file system can give a nameless file a name */
    bool in_place; /* it has its name already */
    const et_log *log;
} et_atomic;

/* Fails if the path is taken, unless told to overwrite. Close the file whatever this returns. */
int et_atomic_open(et_atomic *file, const char *path, mode_t mode, bool overwrite,
                   const et_log *log);

/* Gives the file its name. What is written afterwards goes there too. */
int et_atomic_publish(et_atomic *file);

/* Accepts a zeroed file. */
void et_atomic_close(et_atomic *file);

/* All of the above for bytes that are at hand. */
int et_atomic_save(const char *path, const void *bytes, size_t size, mode_t mode, bool overwrite,
                   const et_log *log);

#endif
