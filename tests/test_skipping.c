/* Skipping and seeking change what is decoded, and never a frame's number, time or pixels. */
#include "footage.h"

static const char *const inputs[] = {
    "plain.mp4",        "plain.mkv",           "plain.ts",       "open.mp4",    "hevc.mp4",
    "hevc.ts",          "edited.mp4",          "fields.ts",      "late.ts",     "vp9.webm",
    "joined.ts",        "plain.h264",          "mpeg2.ts",       "damaged.mp4", "short.mp4",
    "short-edited.mp4", "short-fragments.mp4", "short-hevc.mp4",
};
enum { SKIPPABLE = 7 }; /* the first of them */

static int make_inputs(void **state)
{
    (void)state;
    test_shell(FFMPEG MOVING X264 " plain.mp4 " X264 ":open-gop=1 open.mp4 " X265 " hevc.mp4 " X264
                                  " -flags +ildct fields.ts -c:v libvpx-vp9 -deadline realtime "
                                  "-cpu-used 8 -g 30 vp9.webm -bf 2 mpeg2.ts");
    test_shell(FFMPEG
               "-i plain.mp4 -i hevc.mp4 -ss 0.3 -t 3.1 -i open.mp4 -map 0 -c copy plain.mkv "
               "-map 0 -c copy plain.ts -map 0 -c copy plain.h264 -map 1 -c copy hevc.ts "
               "-map 2 -c copy edited.mp4 -map 0 -c copy -bsf:v noise=amount=2000 damaged.mp4");
    test_shell(FFMPEG MOVING X264 ":open-gop=1 -g 7 short.mp4 " X265
                                  " -g 7 short-hevc.mp4 && " FFMPEG
                                  "-ss 0.3 -i short.mp4 -c copy short-edited.mp4 -c copy -movflags "
                                  "frag_keyframe short-fragments.mp4");
    test_shell("tail -c +9401 plain.ts >late.ts && cat plain.ts plain.ts >joined.ts");
    return 0;
}

/* `part` must be the frames of `whole` from `first` on. */
static void assert_part(const reading *part, const reading *whole, int first, const char *name)
{
    for (int i = 0; i < part->count; i++) {
        const seen_frame a = part->frames[i], b = whole->frames[first + i];
        const bool may_lack_pixels = i > 0 && i < part->count - 1;
        if (a.number != b.number || a.time != b.time ||
            (a.sum != b.sum && !(a.sum < 0 && may_lack_pixels) && whole->status == ET_END))
            fail_msg("%s: frame %d at %f is frame %d at %f, or has other pixels", name,
                     (int)a.number, a.time, (int)b.number, b.time);
    }
}

static void skipping_keeps_every_number_and_time(void **state)
{
    (void)state;
    for (int i = 0; i < ET_COUNT(inputs); i++) {
        const reading whole = read_file(inputs[i]);
        et_reader_settings settings = {.input = inputs[i], .may_skip = true, .threads = 1};
        const reading alone = read_all(settings, NULL);
        settings.threads = 5;
        const reading threaded = read_all(settings, NULL);
        assert_true(whole.count >= 70 && !whole.skipped);
        assert_int_equal(alone.count, whole.count);
        assert_part(&alone, &whole, 0, inputs[i]);
        assert_true(i >= SKIPPABLE || alone.skipped >= whole.count / 5);
        assert_int_equal(threaded.count, alone.count);
        for (int n = 0; n < alone.count; n++)
            assert_int_equal(threaded.frames[n].sum < 0, alone.frames[n].sum < 0);
    }
}

static void a_range_holds_the_same_frames_as_the_whole(void **state)
{
    (void)state;
    static const double starts[] = {0.5, 1.2, 1.25, 2.39};
    for (int i = 0; i < ET_COUNT(inputs); i++) {
        const reading whole = read_file(inputs[i]);
        for (int s = 0; s < ET_COUNT(starts); s++) {
            const et_reader_settings settings = {
                .input = inputs[i], .start = starts[s], .end = starts[s] + 1, .may_skip = true};
            const reading part = read_all(settings, NULL);
            int first = 0, count = 0;
            for (int n = 0; n < whole.count; n++) {
                first += whole.frames[n].time < settings.start;
                count += whole.frames[n].time < settings.end;
            }
            assert_int_equal(part.count, count - first);
            assert_part(&part, &whole, first, inputs[i]);
        }
    }
}

static void a_start_past_the_end_gives_no_frames(void **state)
{
    (void)state;
    const reading r = read_all((et_reader_settings){.input = "plain.mp4", .start = 60}, NULL);
    assert_true(r.status == ET_END && !r.count);
}

static void pixels_are_never_missing_for_long(void **state)
{
    (void)state;
    test_shell(FFMPEG MOVING X264 ":b-pyramid=0 -bf 8 long.mp4");
    const reading r = read_all((et_reader_settings){.input = "long.mp4", .may_skip = true}, NULL);
    assert_true(r.skipped > 0);
    for (int i = 2; i < r.count; i++)
        assert_false(r.frames[i].sum < 0 && r.frames[i - 1].sum < 0 && r.frames[i - 2].sum < 0);
}

static void both_sides_of_a_cut_have_pixels_without_a_key_frame(void **state)
{
    (void)state;
    enum { SHOT = 23 };
    test_shell(FFMPEG
               "-i %s -i %s -filter_complex \"[1]scale=176:144,setsar=128/117,fps=30000/1001[b];"
               "[0][b]overlay=enable='mod(floor(n/%d),2)':shortest=1\" -frames:v 115 " X264
               " -g 250 cuts.mp4",
               test_media("carphone_pristine.mp4"), test_media("bigbuckbunny.mp4"), SHOT);
    const reading r = read_all((et_reader_settings){.input = "cuts.mp4", .may_skip = true}, NULL);
    assert_true(r.skipped > 20);
    for (int cut = SHOT; cut < r.count; cut += SHOT)
        assert_true(r.frames[cut - 1].sum >= 0 && r.frames[cut].sum >= 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipping_keeps_every_number_and_time),
        cmocka_unit_test(a_range_holds_the_same_frames_as_the_whole),
        cmocka_unit_test(a_start_past_the_end_gives_no_frames),
        cmocka_unit_test(pixels_are_never_missing_for_long),
        cmocka_unit_test(both_sides_of_a_cut_have_pixels_without_a_key_frame),
    };
    return cmocka_run_group_tests(tests, make_inputs, NULL);
}
