#include "support/test.h"

#include "face/pixels.h"

#include <eigentrack/subspace.h>

#include <math.h>

/* How a crop of made-up waves is taken. */
typedef struct take {
    uint64_t seed;
    double shift, gain;
    bool mirrored;
} take;

static et_subspace *describe(take t)
{
    double levels[ET_CROP_PIXELS] = {0};
    for (int wave = 0; wave < 12; wave++) {
        const double u = test_random(&t.seed) - 0.5, v = test_random(&t.seed) - 0.5;
        for (int i = 0; i < ET_CROP_PIXELS; i++) {
            const int x = t.mirrored ? 63 - i % 64 : i % 64, y = i / 64;
            levels[i] += sin(u * (x + t.shift) + v * y + wave);
        }
    }
    uint8_t pixels[ET_CROP_PIXELS];
    for (int i = 0; i < ET_CROP_PIXELS; i++)
        pixels[i] = (uint8_t)lround(128 + t.gain * levels[i]);
    static float views[ET_PIXEL_VIEWS * ET_PIXEL_DIMENSION];
    et_pixel_views(pixels, views);
    et_subspace *subspace;
    assert_ok(et_subspace_fit(&subspace, views, ET_PIXEL_VIEWS, ET_PIXEL_DIMENSION,
                              &(et_pca_settings){1, ET_PIXEL_ORDER, ET_PIXEL_GAMMA}));
    double energy = 0;
    for (int i = 0; i < et_subspace_order(subspace); i++)
        energy += et_subspace_eigenvalues(subspace)[i];
    assert_float_equal(energy, (t.gain > 0 ? ET_PIXEL_VIEWS : 0), 1e-4);
    return subspace;
}

static double overlap_with_plain(take other)
{
    et_subspace *a = describe((take){1, 0, 10, false}), *b = describe(other);
    const double overlap = et_subspace_overlap(a, b);
    et_subspace_free(&a);
    et_subspace_free(&b);
    return overlap;
}

static void mirrors_light_and_small_moves_matter_little(void **state)
{
    (void)state;
    assert_true(overlap_with_plain((take){1, 0, 10, true}) > 0.999);
    assert_true(overlap_with_plain((take){1, 0, 5, false}) > 0.8);
    assert_true(overlap_with_plain((take){1, 1, 10, false}) > 0.5);
}

static void unrelated_and_flat_crops_are_far(void **state)
{
    (void)state;
    assert_true(overlap_with_plain((take){2, 0, 10, false}) < 0.1);
    assert_true(overlap_with_plain((take){1, 0, 0, false}) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mirrors_light_and_small_moves_matter_little),
        cmocka_unit_test(unrelated_and_flat_crops_are_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
