/* Formatted messages for an et_log. */
#ifndef ET_BASE_LOG_H
#define ET_BASE_LOG_H

#include <eigentrack/common.h>

#define ET_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

ET_PRINTF(3) void et_say(const et_log *log, et_log_level level, const char *format, ...);

/* Logs an error and yields `status`:  return et_fail(log, ET_ERR_IO, "%s: ...", path); */
#define et_fail(log, status, ...) (et_say(log, ET_LOG_ERROR, __VA_ARGS__), (status))

static inline bool et_stop_requested(const et_stop *stop)
{
    return stop->requested && stop->requested(stop->opaque);
}

#endif
