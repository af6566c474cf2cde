#include "base/spool.h"

#include "base/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int et_spool_open(int *fd, int (*visit)(void *opaque, const char *path), void *opaque,
                  const et_log *log)
{
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder)
        folder = "/var/tmp"; /* unlike /tmp, never in memory */
    char *path;
    *fd = -1;
    if (asprintf(&path, "%s/eigentrack-XXXXXX", folder) < 0)
        return ET_ERR_MEMORY;
    int status;
    *fd = mkostemp(path, O_CLOEXEC);
    if (*fd < 0) {
        status = et_fail(log, ET_ERR_IO, "%s: cannot hold a temporary file: %s (set TMPDIR)",
                         folder, strerror(errno));
    } else {
        status = visit ? visit(opaque, path) : ET_OK;
        unlink(path);
    }
    free(path);
    return status;
}

bool et_write_all(int fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(fd, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool et_spool_copy(int from, int to)
{
    char block[1 << 16];
    for (off_t offset = 0;;) {
        const ssize_t size = pread(from, block, sizeof block, offset);
        if (size <= 0)
            return size == 0;
        if (!et_write_all(to, block, (size_t)size))
            return false;
        offset += size;
    }
}

et_fd_path et_path_of(int fd)
{
    et_fd_path path;
    (void)snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", fd);
    return path;
}
