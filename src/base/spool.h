/* Temporary files, which lose their names at once and so end with the process. */
#ifndef ET_BASE_SPOOL_H
#define ET_BASE_SPOOL_H

#include <eigentrack/common.h>

/* Makes one in $TMPDIR, else in /var/tmp. If `visit` is not NULL, it is called with the file's
 * path while that still exists, and its status is returned. The caller closes *fd unless it is
 * negative. */
int et_spool_open(int *fd, int (*visit)(void *opaque, const char *path), void *opaque,
                  const et_log *log);

/* Writes all of the file `from` to `to`. False, with errno, on failure. */
bool et_spool_copy(int from, int to);

#endif
