/* What every cmocka program includes. Each starts in an empty folder of its own, with the nets
 * in EIGENTRACK_MODELS. */
#ifndef ET_TESTS_TEST_H
#define ET_TESTS_TEST_H

#include <eigentrack/common.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define assert_ok(status) assert_int_equal(status, ET_OK)

/* The path of a sample, such as "astronaut.png"; conftest.py lists them. It lasts for the next
 * few calls. */
const char *test_media(const char *name);

/* Runs a shell command, such as one that makes an input with ffmpeg, and asserts that it works. */
__attribute__((format(printf, 1, 2))) void test_shell(const char *format, ...);

/* Uniform in [0, 1), and the same everywhere for the same seed. */
double test_random(uint64_t *seed);

/* A log that keeps its errors and warnings, for one thread at a time. */
typedef struct test_messages {
    int count;
    char last[1024];
} test_messages;

et_log test_log(test_messages *messages);

#endif
