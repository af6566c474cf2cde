/* Temporary files, which lose their names at once and so end with the process. */
#ifndef ET_BASE_SPOOL_H
#define ET_BASE_SPOOL_H

#include <eigentrack/common.h>

/* Makes one in $TMPDIR, else in /var/tmp. If `visit` is not NULL, it is called with the file's
 * path while that still exists, and its status is returned. The caller closes *fd unless it is
 * negative. */
int et_spool_open(int *fd, int (*visit)(void *opaque, const char *path), void *opaque,
                  const et_log *log);

/* Write all of the bytes, or all of the file `from`. False, with errno, on failure. */
bool et_write_all(int fd, const void *bytes, size_t size);
bool et_spool_copy(int from, int to);

typedef struct et_fd_path {
    char text[32];
} et_fd_path;

/* A path by which this process can open the descriptor's file, even one without a name. */
et_fd_path et_path_of(int fd);

#endif
