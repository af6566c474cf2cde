#include "base/atomic.h"

#include "base/log.h"
#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int fail(const et_atomic *file)
{
    if (errno == EEXIST)
        return et_fail(file->log, ET_ERR_EXISTS, "%s: exists already; --force overwrites it",
                       file->name);
    return et_fail(file->log, ET_ERR_IO, "%s: cannot write: %s", file->name, strerror(errno));
}

/* The path of `leaf` in the file's folder. */
static void beside(const et_atomic *file, const char *leaf, char path[PATH_MAX])
{
    const char *slash = strrchr(file->path, '/');
    (void)snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash - file->path) + 1 : 0, file->path,
                   leaf);
}

/* A name that the file bears for a moment, on its way to its own. */
static void passing_name(const et_atomic *file, char path[PATH_MAX])
{
    char leaf[64];
    (void)snprintf(leaf, sizeof leaf, ".eigentrack-%d-%d", getpid(), file->fd);
    beside(file, leaf, path);
}

static int open_nameless(et_atomic *file)
{
    char path[PATH_MAX];
    beside(file, ".", path);
    file->fd = open(path, O_TMPFILE | O_RDWR | O_CLOEXEC, file->mode);
    file->linkable = file->fd >= 0;
    if (file->fd < 0 && errno == EOPNOTSUPP) { /* FAT and network shares */
        beside(file, ".eigentrack-XXXXXX", path);
        file->fd = mkostemp(path, O_CLOEXEC);
        if (file->fd >= 0)
            unlink(path);
    }
    return file->fd < 0 ? fail(file) : ET_OK;
}

int et_atomic_open(et_atomic *file, const char *path, mode_t mode, bool overwrite,
                   const et_log *log)
{
    *file = (et_atomic){.fd = -1, .name = path, .mode = mode, .overwrite = overwrite, .log = log};
    struct stat facts;
    const bool exists = stat(path, &facts) == 0;
    if (!exists && errno != ENOENT)
        return fail(file);
    file->in_place = exists && !S_ISREG(facts.st_mode);
    file->path = exists && !file->in_place ? realpath(path, NULL) : strdup(path);
    if (!file->path)
        return fail(file);
    if (file->in_place) {
        file->fd = open(path, O_WRONLY | O_CLOEXEC);
        return file->fd < 0 ? fail(file) : ET_OK;
    }
    if (exists && !overwrite) {
        errno = EEXIST;
        return fail(file);
    }
    if (exists)
        file->mode &= facts.st_mode | S_IRUSR | S_IWUSR; /* what was private stays so */
    return open_nameless(file);
}

static bool link_to(const et_atomic *file, const char *path)
{
    const et_fd_path self = et_path_of(file->fd);
    return fdatasync(file->fd) == 0 &&
           linkat(AT_FDCWD, self.text, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* The copy takes over the file's descriptor. */
static bool copy_to(const et_atomic *file, const char *path)
{
    const int copy = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, file->mode);
    if (copy < 0)
        return false;
    const bool done = et_spool_copy(file->fd, copy) && fdatasync(copy) == 0 &&
                      dup3(copy, file->fd, O_CLOEXEC) >= 0;
    close(copy);
    return done;
}

static bool may_replace(const et_atomic *file)
{
    const bool allowed = file->overwrite || access(file->path, F_OK) != 0;
    errno = EEXIST;
    return allowed;
}

int et_atomic_publish(et_atomic *file)
{
    if (file->in_place)
        return ET_OK;
    file->in_place = true;
    if (file->linkable && link_to(file, file->path))
        return ET_OK;
    if (file->linkable && errno != EEXIST)
        return fail(file);
    char passing[PATH_MAX];
    passing_name(file, passing);
    if ((file->linkable ? link_to(file, passing) : copy_to(file, passing)) && may_replace(file) &&
        rename(passing, file->path) == 0)
        return ET_OK;
    const int status = fail(file);
    unlink(passing);
    return status;
}

void et_atomic_close(et_atomic *file)
{
    if (file->path && file->fd >= 0)
        close(file->fd);
    free(file->path);
    *file = (et_atomic){0};
}

int et_atomic_save(const char *path, const void *bytes, size_t size, mode_t mode, bool overwrite,
                   const et_log *log)
{
    et_atomic file;
    int status = et_atomic_open(&file, path, mode, overwrite, log);
    if (!status)
        status = et_write_all(file.fd, bytes, size) ? et_atomic_publish(&file) : fail(&file);
    et_atomic_close(&file);
    return status;
}
