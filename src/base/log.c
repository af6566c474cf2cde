#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

void et_say(const et_log *log, et_log_level level, const char *format, ...)
{
    if (!log || !log->write)
        return;
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log->write(log->opaque, level, message);
}
