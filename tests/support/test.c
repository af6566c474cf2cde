#include "support/test.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

const char *test_media(const char *name)
{
    static char paths[8][PATH_MAX];
    static unsigned turn;
    const char *folder = getenv("ET_TEST_MEDIA");
    assert_non_null(folder);
    char *path = paths[turn++ % 8];
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

void test_shell(const char *format, ...)
{
    char *command;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&command, format, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    if (system(command) != 0)
        fail_msg("%s", command);
    free(command);
}

double test_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX generator */
    return (double)(*seed >> 11) * 0x1p-53;
}

static void keep(void *opaque, et_log_level level, const char *message)
{
    test_messages *messages = opaque;
    if (level > ET_LOG_WARNING)
        return;
    messages->count++;
    snprintf(messages->last, sizeof messages->last, "%s", message);
}

et_log test_log(test_messages *messages)
{
    *messages = (test_messages){0};
    return (et_log){keep, messages};
}
