/* Resampling, the vector kernels against their plain twins, and the ring. */
#include "support/test.h"

#include "base/kernels.h"
#include "base/resample.h"
#include "base/ring.h"
#include "base/util.h"

#include <pthread.h>
#include <string.h>

static void fill(float *values, int count, uint64_t *seed)
{
    for (int i = 0; i < count; i++)
        values[i] = (float)test_random(seed) * 2 - 1;
}

static void blending_equals_its_twin_at_every_length(void **state)
{
    (void)state;
    enum { MOST = 70 };
    uint64_t seed = 1;
    uint8_t bytes[ET_TAPS][MOST];
    for (int count = 0; count < MOST; count++) {
        for (int i = 0; i < ET_TAPS * MOST; i++)
            bytes[i / MOST][i % MOST] = (uint8_t)(256 * test_random(&seed));
        const uint8_t *const rows[ET_TAPS] = {bytes[0], bytes[1], bytes[2], bytes[3]};
        float weights[ET_TAPS], plain[MOST], best[MOST];
        fill(weights, ET_TAPS, &seed);
        fill(plain, MOST, &seed);
        memcpy(best, plain, sizeof best);
        et_plain_kernels.blend_bytes(plain, rows, weights, count);
        et_best_kernels()->blend_bytes(best, rows, weights, count);
        for (int x = 0; x < MOST; x++)
            assert_float_equal(best[x], plain[x], 1e-3);
    }
}

static void correlation_equals_its_twin(void **state)
{
    (void)state;
    uint64_t seed = 2;
    float area[ET_SEARCH_SIDE * ET_SEARCH_SIDE], patch[ET_PATCH_SIDE * ET_PATCH_SIDE];
    float plain[ET_SHIFTS * ET_SHIFTS], best[ET_SHIFTS * ET_SHIFTS];
    for (int round = 0; round < 20; round++) {
        fill(area, ET_COUNT(area), &seed);
        fill(patch, ET_COUNT(patch), &seed);
        fill(best, ET_COUNT(best), &seed);
        et_plain_kernels.correlate(plain, area, patch);
        et_best_kernels()->correlate(best, area, patch);
        for (int i = 0; i < ET_COUNT(plain); i++)
            assert_float_equal(best[i], plain[i], 1e-4);
    }
}

enum { SIDE = 100, OUT = 9 };

/* Averaging and interpolating both leave a linear ramp as it is, at any scale and however the
 * plane lies in memory. */
static void a_ramp_survives_any_scale_and_turn(void **state)
{
    (void)state;
    static uint8_t pixels[SIDE * SIDE];
    uint64_t seed = 3;
    for (int round = 0; round < 400; round++) {
        const ptrdiff_t across = round & 1 ? -1 : 1, down = round & 2 ? -SIDE : SIDE;
        const ptrdiff_t corner = (round & 1 ? SIDE - 1 : 0) + (round & 2 ? SIDE * (SIDE - 1) : 0);
        const et_plane plane = {
            pixels + corner, round & 4 ? down : across, round & 4 ? across : down, SIDE, SIDE, 8};
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                pixels[corner + x * plane.step_x + y * plane.step_y] = (uint8_t)(2 * x + y / 2);
        const et_box region = {
            2 + 20 * (float)test_random(&seed), 2 + 20 * (float)test_random(&seed),
            3 + 70 * (float)test_random(&seed), 3 + 70 * (float)test_random(&seed)};
        float values[OUT * OUT];
        assert_ok(et_plane_resample(&plane, region, (et_raster){values, OUT, OUT, OUT}));
        for (int y = 0; y < OUT; y++)
            for (int x = 0; x < OUT; x++) {
                const float at_x = region.x + ((float)x + 0.5f) * region.w / OUT - 0.5f;
                const float at_y = region.y + ((float)y + 0.5f) * region.h / OUT - 0.5f;
                assert_float_equal(values[y * OUT + x], 2 * at_x + at_y / 2 - 0.25f, 1.5);
            }
    }
}

static int discarded;

static void count_discard(void *item)
{
    (void)item;
    discarded++;
}

static void *produce(void *ring)
{
    for (int i = 0; et_ring_put(ring, &i) == ET_OK; i++)
        continue;
    return NULL;
}

static void a_leaving_consumer_wakes_the_producer(void **state)
{
    (void)state;
    et_ring *ring;
    pthread_t producer;
    assert_ok(et_ring_open(&ring, 4, sizeof(int), count_discard));
    assert_int_equal(pthread_create(&producer, NULL, produce, ring), 0);
    for (int i = 0, item; i < 1000; i++) {
        assert_ok(et_ring_get(ring, &item));
        assert_int_equal(item, i);
    }
    et_ring_finish(ring);
    pthread_join(producer, NULL);
    assert_int_equal(discarded, 1);
    et_ring_close(&ring);
}

static void a_full_ring_drops_its_oldest(void **state)
{
    (void)state;
    et_ring *ring;
    assert_ok(et_ring_open(&ring, 3, sizeof(int), count_discard));
    for (int i = 0; i < 10; i++)
        assert_ok(et_ring_put_latest(ring, &i));
    et_ring_finish(ring);
    int item;
    for (int i = 7; i < 10; i++) {
        assert_ok(et_ring_get(ring, &item));
        assert_int_equal(item, i);
    }
    assert_int_equal(et_ring_get(ring, &item), ET_END);
    assert_int_equal(et_ring_dropped(ring), 7);
    et_ring_close(&ring);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blending_equals_its_twin_at_every_length),
        cmocka_unit_test(correlation_equals_its_twin),
        cmocka_unit_test(a_ramp_survives_any_scale_and_turn),
        cmocka_unit_test(a_leaving_consumer_wakes_the_producer),
        cmocka_unit_test(a_full_ring_drops_its_oldest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
