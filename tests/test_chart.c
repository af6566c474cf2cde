#include "support/test.h"

#include "common/chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void assert_draws(const chart *figure, const char *part)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    chart_write(figure, file);
    assert_int_equal(fclose(file), 0);
    assert_non_null(strstr(text, part));
    assert_null(strstr(text, "nan"));
    assert_null(strstr(text, "inf"));
    free(text);
}

static void text_stays_text(void **state)
{
    (void)state;
    assert_draws(&(chart){.title = "<a>&\x01"}, ">&#60;a&#62;&#38; </text>");
}

static void a_line_spans_the_plot_and_skips_what_has_no_place(void **state)
{
    (void)state;
    const double x[] = {0, 1, 10, 50, 100}, y[] = {1, 0, 5, NAN, 10};
    assert_draws(&(chart){.x.logarithmic = true,
                          .series = &(chart_series){NULL, x, y, 5},
                          .series_count = 1},
                 "points='72.0,380.0 380.0,232.0 688.0,84.0 '");
}

static void one_point_has_room(void **state)
{
    (void)state;
    const double zero = 0;
    assert_draws(&(chart){.series = &(chart_series){NULL, &zero, &zero, 1}, .series_count = 1},
                 "<circle cx='72.0' cy='380.0'");
}

static void bars_rise_from_zero(void **state)
{
    (void)state;
    assert_draws(&(chart){.series = &(chart_series){.y = (double[]){50, 100}, .count = 2},
                          .series_count = 1,
                          .categories = (const char *[]){"a", "b"},
                          .category_count = 2},
                 " 380.0V232.0h");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(a_line_spans_the_plot_and_skips_what_has_no_place),
        cmocka_unit_test(one_point_has_room),
        cmocka_unit_test(bars_rise_from_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
