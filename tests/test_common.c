#include "support/test.h"

static void every_status_has_its_own_text(void **state)
{
    (void)state;
    for (int a = ET_ERR_STOPPED; a <= ET_OK; a++)
        for (int b = ET_ERR_STOPPED; b < a; b++)
            assert_string_not_equal(et_status_text(a), et_status_text(b));
    assert_non_null(et_status_text(-1000));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_status_has_its_own_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
