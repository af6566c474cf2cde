/* Runs whole jobs while allocations fail. mk/test.mk has the linker send our calls of the
 * allocators here. Each chain of calls that allocates fails once, one chain a run, until a run
 * meets no new one. A run must report an error or give the right answer, and never crash or leak.
 */
#include "support/test.h"

#include <eigentrack/eigentrack.h>

#include "base/util.h"

#include <errno.h>
#include <execinfo.h>
#include <jansson.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHAIN = 5, MOST_CHAINS = 1 << 13 };

static struct {
    pthread_mutex_t lock; /* of all the rest */
    bool armed;
    void *chains[MOST_CHAINS][CHAIN];
    int count;
} failed = {.lock = PTHREAD_MUTEX_INITIALIZER};

extern const char code_start[] __asm__("__executable_start"), code_end[] __asm__("etext");

/* The innermost calls that are in this program, and not in a shared library. */
static void find_chain(void *chain[CHAIN])
{
    void *calls[32];
    const int depth = backtrace(calls, ET_COUNT(calls));
    memset(chain, 0, CHAIN * sizeof *chain);
    for (int i = 0, kept = 0; i < depth && kept < CHAIN; i++)
        if ((char *)calls[i] >= code_start && (char *)calls[i] < code_end)
            chain[kept++] = calls[i];
}

static bool fails(void)
{
    pthread_mutex_lock(&failed.lock);
    bool is_new = failed.armed && failed.count < MOST_CHAINS;
    if (is_new)
        find_chain(failed.chains[failed.count]);
    for (int i = 0; is_new && i < failed.count; i++)
        is_new = memcmp(failed.chains[i], failed.chains[failed.count], sizeof *failed.chains) != 0;
    if (is_new) {
        failed.armed = false;
        failed.count++;
        errno = ENOMEM;
    }
    pthread_mutex_unlock(&failed.lock);
    return is_new;
}

/* Returns whether it was armed still. */
static bool arm(bool armed)
{
    pthread_mutex_lock(&failed.lock);
    const bool was = failed.armed;
    failed.armed = armed;
    pthread_mutex_unlock(&failed.lock);
    return was;
}

#define FALLIBLE(name, parameters, arguments, type, failure)                                       \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrap_##name parameters __asm__("__wrap_" #name);                                          \
    type wrap_##name parameters                                                                    \
    {                                                                                              \
        return fails() ? (failure) : real_##name arguments;                                        \
    }

FALLIBLE(malloc, (size_t size), (size), void *, NULL)
FALLIBLE(calloc, (size_t n, size_t size), (n, size), void *, NULL)
FALLIBLE(realloc, (void *old, size_t size), (old, size), void *, NULL)
FALLIBLE(reallocarray, (void *old, size_t n, size_t size), (old, n, size), void *, NULL)
FALLIBLE(strdup, (const char *text), (text), void *, NULL)
FALLIBLE(strndup, (const char *text, size_t n), (text, n), void *, NULL)
FALLIBLE(av_malloc, (size_t size), (size), void *, NULL)
FALLIBLE(av_frame_alloc, (void), (), void *, NULL)
FALLIBLE(av_packet_alloc, (void), (), void *, NULL)
FALLIBLE(vasprintf, (char **to, const char *format, va_list list), (to, format, list), int, -1)
FALLIBLE(pthread_create, (pthread_t * t, const pthread_attr_t *a, void *(*run)(void *), void *p),
         (t, a, run, p), int, EAGAIN)

int wrap_asprintf(char **to, const char *format, ...) __asm__("__wrap_asprintf");
int wrap_asprintf(char **to, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    const int length = fails() ? -1 : real_vasprintf(to, format, list);
    va_end(list);
    return length;
}

static sqlite3_mem_methods sqlite_memory;

static void *fallible_for_sqlite(int size)
{
    return fails() ? NULL : sqlite_memory.xMalloc(size);
}

static void reach_into_libraries(void)
{
    json_set_alloc_funcs(wrap_malloc, free);
    assert_ok(sqlite3_config(SQLITE_CONFIG_GETMALLOC, &sqlite_memory));
    sqlite3_mem_methods fallible = sqlite_memory;
    fallible.xMalloc = fallible_for_sqlite;
    assert_ok(sqlite3_config(SQLITE_CONFIG_MALLOC, &fallible));
}

/* `reset` is a shell command that undoes the job, and `check` one that accepts its work. */
static void exhaust(int (*job)(void), const char *reset, const char *check)
{
    int runs = 0;
    for (bool whole = false; !whole; runs++) {
        test_shell("%s", reset);
        arm(true);
        const int err = job();
        whole = arm(false);
        if (whole || !err) {
            assert_ok(err);
            test_shell("%s", check);
        } else {
            assert_true(err <= ET_ERR_MEMORY);
        }
    }
    assert_in_range(runs, 2, MOST_CHAINS);
    printf("%d allocations failed in turn\n", runs - 1);
}

static et_settings settings_for(et_engine engine, const char *gallery)
{
    et_settings settings;
    et_settings_default(&settings);
    settings.engine = engine;
    settings.gallery = gallery;
    settings.threads = 1;
    return settings;
}

static int enrol_into(const char *gallery)
{
    const et_settings settings = settings_for(ET_ENGINE_CLASSIC, gallery);
    const char *inputs[] = {"people"};
    return et_enroll(&settings, &(et_enrolment){.inputs = inputs, .input_count = 1});
}

static int set_up(void **state)
{
    (void)state;
    reach_into_libraries();
    test_shell("mkdir people && ffmpeg -v error -i '%s' -vf crop=200:200:124:20,scale=96:96 "
               "people/Pilot.png -vf crop=200:200:124:20,scale=96:96,loop=5:1 -q:v 2 clip.avi",
               test_media("astronaut.png"));
    return enrol_into("people.db");
}

static int enrol(void)
{
    return enrol_into("new.db");
}

static void enrolling(void **state)
{
    (void)state;
    exhaust(enrol, "rm -f new.db", "grep -q Pilot new.db");
}

static int rename_person(void)
{
    et_gallery *gallery;
    et_crop *crops = NULL;
    int count;
    int err = et_gallery_open(&gallery, "copy.db", ET_GALLERY_WRITE, NULL);
    if (!err)
        err = et_gallery_rename(gallery, "Pilot", "Commander");
    if (!err)
        err = et_gallery_crops(gallery, "Commander", &crops, &count);
    free(crops);
    et_gallery_close(&gallery);
    return err;
}

static void renaming(void **state)
{
    (void)state;
    exhaust(rename_person, "cp people.db copy.db", "grep -q Commander copy.db");
}

/* `outputs` ends with NULL. */
static int run_job(int (*run)(et_context *, const et_job *), const char *input,
                   const char **outputs)
{
    const et_settings settings = settings_for(ET_ENGINE_CLASSIC, "people.db");
    et_job job = {.inputs = {&input, 1}, .outputs = {outputs, 0}};
    while (outputs[job.outputs.count])
        job.outputs.count++;
    et_context *context;
    int err = et_context_open(&context, &settings);
    if (!err)
        err = run(context, &job);
    et_context_close(&context);
    return err;
}

static int track(void)
{
    return run_job(et_run, "clip.avi",
                   (const char *[]){"out.csv", "out.jsonl", "out.results", NULL});
}

static void tracking(void **state)
{
    (void)state;
    exhaust(track, "rm -f out.*", "test $(cat out.csv out.jsonl | grep -c Pilot) = 12");
}

static int export(void)
{
    return run_job(et_export, "out.results",
                   (const char *[]){"new.html", "new.vtt", "new.mp4", NULL});
}

static void exporting(void **state)
{
    (void)state;
    exhaust(export, "rm -f new.*",
            "grep -q Pilot new.html && grep -q Pilot new.vtt && test -s new.mp4");
}

static int redact_all(et_context *context, const et_job *job)
{
    return et_redact(context, job, &(et_redaction){0});
}

static int redact(void)
{
    return run_job(redact_all, "people/Pilot.png", (const char *[]){"hidden.png", NULL});
}

static void redacting(void **state)
{
    (void)state;
    assert_ok(redact());
    test_shell("mv hidden.png expected.png");
    exhaust(redact, "rm -f hidden.png", "cmp hidden.png expected.png");
}

/* Only the chains that the classic engine has not met are left to fail. */
static int track_with_nets(void)
{
    const et_settings settings = settings_for(ET_ENGINE_NEURAL, NULL);
    const char *input = "clip.avi", *output = "nets.csv";
    et_context *context;
    int err = et_context_open(&context, &settings);
    if (!err)
        err = et_run(context, &(et_job){.inputs = {&input, 1}, .outputs = {&output, 1}});
    et_context_close(&context);
    return err;
}

static void using_the_nets(void **state)
{
    (void)state;
    exhaust(track_with_nets, "rm -f nets.csv", "test $(grep -c unknown-1 nets.csv) = 6");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enrolling), cmocka_unit_test(renaming),  cmocka_unit_test(tracking),
        cmocka_unit_test(exporting), cmocka_unit_test(redacting), cmocka_unit_test(using_the_nets),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
