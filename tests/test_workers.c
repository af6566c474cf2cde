#include "support/test.h"

#include "base/workers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { JOBS = 60, AHEAD = 5 };

typedef struct ledger {
    pthread_t caller;
    atomic_int started, finished, elsewhere, too_far_ahead;
    int released;
    int fail_at, stop_at;
} ledger;

static int work(void *opaque, int index)
{
    ledger *l = opaque;
    l->started++;
    l->elsewhere += !pthread_equal(pthread_self(), l->caller);
    l->too_far_ahead += index >= l->finished + AHEAD;
    usleep((useconds_t)(index * 37 % 11) * 100);
    return -index;
}

static int finish(void *opaque, int index, int status)
{
    ledger *l = opaque;
    assert_true(pthread_equal(pthread_self(), l->caller));
    assert_int_equal(index, l->finished++);
    assert_int_equal(status, -index);
    return index == l->fail_at ? ET_ERR_IO : ET_OK;
}

static void release(void *opaque, int index)
{
    ledger *l = opaque;
    assert_int_equal(index, l->released++);
}

static bool should_stop(void *opaque)
{
    const ledger *l = opaque;
    return l->finished >= l->stop_at;
}

static int run(ledger *l, int threads, int fail_at, int stop_at)
{
    *l = (ledger){.caller = pthread_self(), .fail_at = fail_at, .stop_at = stop_at};
    const int err =
        et_jobs_run(&(et_jobs){JOBS, threads, AHEAD, work, finish, release, l, {should_stop, l}});
    assert_int_equal(l->released, l->started);
    assert_int_equal(l->elsewhere, threads > 1 ? l->started : 0);
    return err;
}

static void jobs_finish_in_order(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 8; threads *= 2) {
        ledger l;
        assert_ok(run(&l, threads, -1, JOBS));
        assert_int_equal(l.finished, JOBS);
        assert_int_equal(l.too_far_ahead, 0);
    }
}

static void a_failure_or_a_stop_ends_the_run(void **state)
{
    (void)state;
    for (int threads = 1; threads <= 4; threads *= 2) {
        ledger l;
        assert_int_equal(run(&l, threads, 10, JOBS), ET_ERR_IO);
        assert_int_equal(l.finished, 11);
        assert_in_range(l.started, 11, 11 + AHEAD);

        assert_int_equal(run(&l, threads, -1, 10), ET_ERR_STOPPED);
        assert_int_equal(l.finished, l.started);
        assert_in_range(l.started, 10, 10 + AHEAD);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_finish_in_order),
        cmocka_unit_test(a_failure_or_a_stop_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
