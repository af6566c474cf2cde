#include "support/test.h"

#include "gallery/odds.h"

#define FALSE_NAMES 0.005
enum { PEOPLE = 230 };

static double chance_of(int views, float face_width, double distance)
{
    const et_signature track = {.order = views, .support = {1, face_width}};
    const et_signature enrolled = {.order = 4, .support = {4, 100}};
    const double overlap = 1 - distance * distance / 2;
    return et_chance(et_surprise(ET_ENGINE_NEURAL, &track, &enrolled, overlap), PEOPLE);
}

/* These widths and distances were measured between two people whom only their hair makes alike. */
static void a_far_lookalike_is_not_named_by_averaging_views(void **state)
{
    (void)state;
    assert_true(chance_of(4, 17, 1.2393) > FALSE_NAMES);
    assert_true(chance_of(4, 21, 1.2340) > FALSE_NAMES);
    assert_true(chance_of(4, 21, 1.15) < FALSE_NAMES);
    assert_true(chance_of(4, 60, 1.2340) < FALSE_NAMES);
}

static void nearer_and_larger_faces_are_never_less_sure(void **state)
{
    (void)state;
    for (int views = 1; views <= 4; views++)
        for (int width = 10; width < 60; width++)
            for (int step = 0; step < 40; step++) {
                const double distance = 1 + step / 100.0;
                const double chance = chance_of(views, (float)width, distance);
                assert_true(chance_of(views, (float)width, distance - 0.01) <= chance);
                assert_true(chance_of(views, (float)width + 1, distance) <= chance);
            }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_far_lookalike_is_not_named_by_averaging_views),
        cmocka_unit_test(nearer_and_larger_faces_are_never_less_sure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
