#include <eigentrack/save.h>

#include "base/atomic.h"
#include "base/log.h"
#include "base/spool.h"

#include <errno.h>
#include <string.h>

int et_save(const char *path, const void *bytes, size_t size, bool overwrite, const et_log *log)
{
    et_atomic file;
    int err = et_atomic_open(&file, path, 0666, overwrite, log);
    if (!err && !et_write_all(file.fd, bytes, size))
        err = et_fail(log, ET_ERR_IO, "%s: cannot write: %s", path, strerror(errno));
    if (!err)
        err = et_atomic_publish(&file);
    et_atomic_close(&file);
    return err;
}
