#include <eigentrack/save.h>

#include "base/atomic.h"

int et_save(const char *path, const void *bytes, size_t size, bool overwrite, const et_log *log)
{
    return et_atomic_save(path, bytes, size, 0666, overwrite, log);
}
