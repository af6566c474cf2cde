#include "support/test.h"

#include "gallery/store.h"
#include "pipeline/context.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Noise, which no two seeds share. tests/fixtures/gallery-1.db holds such crops. */
static et_crop synthetic_crop(uint64_t seed)
{
    et_crop crop = {.face_width = (float)(40 + seed % 100), .quality = 0.75F};
    for (int i = 0; i < ET_CROP_PIXELS; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        crop.pixels[i] = (uint8_t)(seed >> 56);
    }
    return crop;
}

static void add(et_gallery *gallery, const char *name, int first_seed, int count)
{
    et_addition addition = {.name = name};
    for (int i = 0; i < count; i++)
        assert_true(ET_APPEND(&addition.crops, synthetic_crop((uint64_t)first_seed + i)));
    assert_ok(et_gallery_add(gallery, &addition));
    free(addition.crops.items);
}

static et_gallery *create(const char *path)
{
    et_gallery *gallery;
    assert_ok(et_gallery_create(&gallery, path, ET_ENGINE_CLASSIC, NULL));
    return gallery;
}

static void assert_crops(et_gallery *gallery, const char *name, int first_seed, int expected)
{
    et_crop *crops;
    int count;
    assert_ok(et_gallery_crops(gallery, name, &crops, &count));
    assert_int_equal(count, expected);
    for (int i = 0; i < count; i++) {
        const et_crop crop = synthetic_crop((uint64_t)first_seed + i);
        assert_memory_equal(&crops[i], &crop, sizeof crop);
    }
    free(crops);
}

static int count_likeness(void *opaque, const char *name, const void *likeness, size_t size)
{
    assert_true(*name && likeness && size);
    ++*(int *)opaque;
    return ET_OK;
}

static int load(et_gallery *gallery)
{
    et_settings settings;
    et_settings_default(&settings);
    settings.engine = ET_ENGINE_CLASSIC;
    et_context *context;
    int count = 0;
    assert_ok(et_context_open(&context, &settings));
    assert_ok(
        et_gallery_likenesses(gallery, et_context_describer(context), 2, count_likeness, &count));
    et_context_close(&context);
    return count;
}

static void names_are_normalised(void **state)
{
    (void)state;
    static const char *const typed[] = {"Zoë Li", " Zoe\u0308  Li\r\n", "\ufeffZoë\u00a0Li\u200e",
                                        "Zoë\u3000\tLi\u200b"};
    char name[ET_MAX_NAME + 1];
    for (int i = 0; i < ET_COUNT(typed); i++) {
        assert_ok(et_name_normalise(name, typed[i], NULL));
        assert_string_equal(name, "Zo\u00eb Li");
    }
    static const char *const kept[] = {"علی\u200cرضا", "unknown", "unknown-x", "=1+1", "a/b"};
    for (int i = 0; i < ET_COUNT(kept); i++) {
        assert_ok(et_name_normalise(name, kept[i], NULL));
        assert_string_equal(name, kept[i]);
    }
    static const char *const refused[] = {"", " \u200b", "Zo\xeb", "a\033[0m", " Unknown-12 "};
    for (int i = 0; i < ET_COUNT(refused); i++)
        assert_int_equal(et_name_normalise(name, refused[i], NULL), ET_ERR_ARGUMENT);

    char longest[ET_MAX_NAME + 2] = "";
    memset(longest, 'a', ET_MAX_NAME + 1);
    assert_int_equal(et_name_normalise(name, longest, NULL), ET_ERR_LIMIT);
    assert_ok(et_name_normalise(name, longest + 1, NULL));
}

static void thinning_keeps_the_good_and_the_different(void **state)
{
    (void)state;
    et_crops crops = {0};
    for (int i = 0; i < 40; i++) {
        et_crop crop = synthetic_crop(i < 36 ? 1 : (uint64_t)i); /* 36 that are nearly one */
        crop.pixels[0] = (uint8_t)i;
        crop.quality = i == 7 ? 1 : i == 37 ? 0.1F : 0.5F;
        assert_true(ET_APPEND(&crops, crop));
    }
    assert_ok(et_crops_thin(&crops, 4));
    assert_int_equal(crops.count, 4);
    for (int i = 0; i < 4; i++)
        assert_int_equal(crops.items[i].pixels[0], ((int[]){7, 36, 38, 39})[i]);
    free(crops.items);
}

static void crops_are_bounded_and_never_repeated(void **state)
{
    (void)state;
    et_gallery *gallery = create("bounded.db");
    add(gallery, "a", 0, 3);
    add(gallery, "a", 1, 4);
    assert_crops(gallery, "a", 0, 5);
    add(gallery, "a", 5, 100);
    assert_crops(gallery, "a", 0, ET_PERSON_CROPS);
    et_gallery_close(&gallery);
}

static void a_failed_change_changes_nothing(void **state)
{
    (void)state;
    et_gallery *gallery = create("changes.db");
    add(gallery, "a", 0, 2);
    add(gallery, "b", 2, 3);
    const char *const names[] = {"b", "a", "b", "nobody"};
    assert_int_equal(et_gallery_rename(gallery, "a", " b"), ET_ERR_EXISTS);
    assert_int_equal(et_gallery_merge(gallery, names, 4, "a"), ET_ERR_NOT_FOUND);
    assert_int_equal(et_gallery_forget(gallery, names, 4), ET_ERR_NOT_FOUND);
    assert_crops(gallery, "a", 0, 2);
    assert_crops(gallery, "b", 2, 3);

    assert_ok(et_gallery_merge(gallery, names, 3, "a"));
    assert_ok(et_gallery_rename(gallery, "a", "b"));
    assert_crops(gallery, "b", 0, 5);
    assert_int_equal(load(gallery), 1);
    et_gallery_close(&gallery);
}

static bool file_holds(const char *path, const void *bytes, size_t size)
{
    static char contents[1 << 22];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t length = fread(contents, 1, sizeof contents, file);
    assert_true(feof(file));
    assert_ok(fclose(file));
    return memmem(contents, length, bytes, size);
}

/* Names in no order make the index split its pages, which leaves stale copies in them. */
static void forgetting_leaves_no_bytes(void **state)
{
    (void)state;
    enum { PEOPLE = 120 };
    char names[PEOPLE][100];
    const char *forgotten[PEOPLE / 2];
    et_gallery *gallery = create("forget.db");
    for (int i = 0; i < PEOPLE; i++) {
        (void)snprintf(names[i], sizeof names[i], "%03d%090d.", i * 77 % PEOPLE, i);
        add(gallery, names[i], i, 1);
        forgotten[i / 2] = names[i];
    }
    assert_ok(et_gallery_forget(gallery, forgotten, PEOPLE / 2));
    for (int i = 0; i < PEOPLE; i++) {
        const et_crop crop = synthetic_crop((uint64_t)i);
        assert_int_equal(file_holds("forget.db", names[i], strlen(names[i])), i % 2 == 0);
        assert_int_equal(file_holds("forget.db", crop.pixels, 16), i % 2 == 0);
        assert_int_equal(file_holds("forget.db", crop.pixels + ET_CROP_PIXELS - 16, 16),
                         i % 2 == 0);
    }
    test_shell("test \"$(echo forget.db*)\" = forget.db");
    et_gallery_close(&gallery);
}

static void a_reader_notices_changes_to_people_alone(void **state)
{
    (void)state;
    et_gallery *writer = create("live.db"), *reader;
    add(writer, "a", 0, 1);
    test_shell("cp live.db old.db");
    assert_ok(et_gallery_open(&reader, "live.db", ET_GALLERY_READ, NULL));
    assert_int_equal(load(reader), 1); /* which saves a likeness */
    assert_false(et_gallery_changed(reader));
    add(writer, "b", 1, 1);
    et_gallery_close(&writer);
    assert_true(et_gallery_changed(reader));

    assert_int_equal(load(reader), 2);
    test_shell("cp old.db live.db");
    assert_true(et_gallery_changed(reader));
    assert_int_equal(load(reader), 1);
    test_shell("mv old.db live.db");
    assert_true(et_gallery_changed(reader));
    et_gallery_close(&reader);
}

static void a_reader_never_waits_for_a_writer_to_save(void **state)
{
    (void)state;
    et_gallery *gallery = create("busy.db");
    add(gallery, "a", 0, 1);
    sqlite3 *other;
    assert_ok(sqlite3_open("busy.db", &other));
    assert_ok(sqlite3_exec(other, "BEGIN IMMEDIATE", NULL, NULL, NULL));
    assert_int_equal(load(gallery), 1);
    assert_ok(sqlite3_exec(other, "COMMIT; BEGIN EXCLUSIVE", NULL, NULL, NULL));
    assert_false(et_gallery_changed(gallery));
    sqlite3_close(other);
    et_gallery_close(&gallery);
}

/* Never make the fixture again: it stands for the files that users have. */
static void format_1_opens_whole(void **state)
{
    (void)state;
    test_shell("cp \"$ET_TEST_ROOT/tests/fixtures/gallery-1.db\" one.db");
    et_gallery *gallery;
    assert_ok(et_gallery_open(&gallery, "one.db", ET_GALLERY_WRITE, NULL));
    assert_int_equal(et_gallery_engine(gallery), ET_ENGINE_CLASSIC);
    assert_crops(gallery, "Noise", 0, 3);
    assert_crops(gallery, "Zoë 李", 3, 1);
    assert_int_equal(load(gallery), 2);
    assert_false(file_holds("one.db", "an old recipe", 13));
    add(gallery, "Zoë 李", 4, 1);
    assert_crops(gallery, "Zoë 李", 3, 2);
    et_gallery_close(&gallery);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_normalised),
        cmocka_unit_test(thinning_keeps_the_good_and_the_different),
        cmocka_unit_test(crops_are_bounded_and_never_repeated),
        cmocka_unit_test(a_failed_change_changes_nothing),
        cmocka_unit_test(forgetting_leaves_no_bytes),
        cmocka_unit_test(a_reader_notices_changes_to_people_alone),
        cmocka_unit_test(a_reader_never_waits_for_a_writer_to_save),
        cmocka_unit_test(format_1_opens_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
