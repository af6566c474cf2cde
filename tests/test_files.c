#include "support/test.h"

#include "base/files.h"

#include <string.h>

static void a_folder_gives_its_media_in_natural_order(void **state)
{
    (void)state;
    test_shell(
        "mkdir -p f/sub f/.git f/__MACOSX f/@eaDir && cd f && ln -s .. sub/loop && touch "
        "clip10.mp4 clip2.MP4 sub/a.HEIC ._clip2.MP4 .DS_Store Thumbs.db notes.txt "
        ".git/x.png __MACOSX/y.jpg @eaDir/z.jpg && mkfifo pipe.mp4 && ln -s clip2.MP4 z.mov");
    static const char *const expected[] = {"f/clip2.MP4", "f/clip10.mp4", "f/sub/a.HEIC",
                                           "f/z.mov"};
    for (const char *const *root = (const char *const[]){"f", "f/", NULL}; *root; root++) {
        et_paths paths = {0};
        assert_ok(et_paths_add(&paths, *root, NULL));
        assert_int_equal(paths.count, ET_COUNT(expected));
        for (int i = 0; i < ET_COUNT(expected); i++)
            assert_string_equal(paths.items[i], expected[i]);
        et_paths_free(&paths);
    }
}

static void what_is_named_outright_is_kept(void **state)
{
    (void)state;
    test_shell("mkdir -p ./- .hidden && touch .hidden/a.jpg");
    et_paths paths = {0};
    assert_ok(et_paths_add(&paths, "-", NULL));
    assert_ok(et_paths_add(&paths, "missing.txt", NULL));
    assert_ok(et_paths_add(&paths, ".hidden", NULL));
    assert_int_equal(paths.count, 3);
    assert_string_equal(paths.items[0], "-");
    assert_string_equal(paths.items[2], ".hidden/a.jpg");
    et_paths_free(&paths);
}

static void a_folder_without_media_is_an_error(void **state)
{
    (void)state;
    test_shell("mkdir papers && touch papers/notes.txt");
    test_messages said = {0};
    const et_log log = test_log(&said);
    et_paths paths = {0};
    assert_int_equal(et_paths_add(&paths, "papers", &log), ET_ERR_NOT_FOUND);
    assert_non_null(strstr(said.last, "papers"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_folder_gives_its_media_in_natural_order),
        cmocka_unit_test(what_is_named_outright_is_kept),
        cmocka_unit_test(a_folder_without_media_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
