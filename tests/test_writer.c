/* What we write is upright, in sync, and has the input's shape and colours. */
#include "footage.h"
#include "video/writer.h"

#define PROBE(entries) "ffprobe -v error -of csv=p=0 -show_entries " entries " "

/* A second of silence, then a tone; and a picture that turns white when the tone starts. */
#define CLAPPER                                                                                    \
    "-f lavfi -i \"color=s=96x64:d=2,geq='if(gte(T,1),235,16)':128:128\" "                         \
    "-f lavfi -i \"aevalsrc='gte(t,1)*sin(4000*t)':d=2\" "

static void rewrite(const char *input, const char *output)
{
    test_messages messages = {0};
    const int status =
        et_rewrite(&(et_reader_settings){.input = input, .threads = 2},
                   &(et_writer_settings){.path = output, .log = test_log(&messages)});
    if (status || messages.count)
        fail_msg("%s to %s: status %d, %s", input, output, status, messages.last);
}

static void every_format_keeps_the_picture(void **state)
{
    (void)state;
    static const char *const videos[] = {"o.mp4", "o.MOV", "o.mkv", "o.webm",
                                         "o.ts",  "o.avi", "o.nut", "o.y4m"};
    static const char *const photos[] = {"o.jpg", "o.png", "o.tif", "o.bmp", "o.webp"};
    make_turned("turned.mp4", "scale=48:64,transpose=cclock,setsar=1/2", "0 1 -1 0");
    for (int i = 0; i < ET_COUNT(videos); i++) {
        rewrite("turned.mp4", videos[i]);
        const reading r = read_card(videos[i]);
        assert_true(r.count == 10 && r.facts.width == 48 && r.facts.aspect == 2);
    }
    test_shell(FFMPEG CARD "-frames:v 1 -s 97x65 card.png");
    for (int i = 0; i < ET_COUNT(photos); i++) {
        rewrite("card.png", photos[i]);
        assert_int_equal(read_card(photos[i]).facts.width, 97);
    }
}

static void every_input_keeps_its_colours(void **state)
{
    (void)state;
    static const char *const inputs[] = {"full.avi", "deep.mkv", "rgb.mkv", "odd.mkv", "grows.ts"};
    test_shell(FFMPEG CARD "-t 0.2 -c:v mjpeg -q:v 2 -pix_fmt yuvj422p full.avi "
                           "-t 0.2 -pix_fmt yuv420p10 deep.mkv -t 0.2 -c:v png rgb.mkv "
                           "-t 0.2 -s 97x65 -c:v ffv1 odd.mkv -t 0.12 -c:v libx264 -vf "
                           "setparams=range=tv:colorspace=smpte170m -colorspace smpte170m a.ts "
                           "-t 0.08 -c:v libx264 -s 192x128 -pix_fmt yuvj444p b.ts "
                           "&& cat a.ts b.ts >grows.ts");
    for (int i = 0; i < ET_COUNT(inputs); i++) {
        rewrite(inputs[i], "out.mp4");
        const reading r = read_card("out.mp4");
        assert_true(r.count == 5 && r.frames[4].width == 96);
    }
}

static void assert_square_between_bars(const et_picture *picture)
{
    const et_plane *luma = &picture->planes[0];
    if (sample(luma, 0.1, 0.9) > 30)
        return; /* the card, before the change */
    assert_float_equal(sample(luma, 0.2, 0.1), 235, 5);
    assert_float_equal(sample(luma, 0.8, 0.9), 235, 5);
    assert_float_equal(sample(luma, 0.9, 0.1), 16, 5);
}

static void a_later_frame_of_another_shape_keeps_it(void **state)
{
    (void)state;
    test_shell(
        FFMPEG CARD
        "-t 0.2 -c:v libx264 a.ts && " FFMPEG
        "-f lavfi -i color=white:128x128:d=0.2 -c:v libx264 b.ts && cat a.ts b.ts >turns.ts");
    rewrite("turns.ts", "out.mp4");
    const reading r =
        read_all((et_reader_settings){.input = "out.mp4"}, assert_square_between_bars);
    assert_float_equal(r.frames[9].sum / 1024, 16 + 219 * 2 / 3.0, 8);
}

static int note_frame(void *opaque, et_canvas *canvas)
{
    reading *painted = opaque;
    painted->frames[painted->count++] = (seen_frame){.number = canvas->number, canvas->time};
    for (int y = 0; y < canvas->height; y++)
        memset(canvas->planes[0] + (ptrdiff_t)y * canvas->strides[0], 100, (size_t)canvas->width);
    return ET_OK;
}

static void the_painter_sees_the_readers_frames_and_their_times_are_kept(void **state)
{
    (void)state;
    test_shell(FFMPEG MOVING "-vf 'select=lt(n\\,40)+not(mod(n\\,7))' -fps_mode vfr " X264
                             " vfr.mp4");
    for (int start = 0; start < 2; start++) {
        const et_reader_settings input = {
            .input = "vfr.mp4", .start = start * 1.3, .may_skip = true};
        const reading read = read_all(input, NULL);
        reading painted = {0};
        assert_ok(et_rewrite(
            &input,
            &(et_writer_settings){.path = "out.mp4", .paint = note_frame, .opaque = &painted}));
        const reading written = read_file("out.mp4");
        assert_true(painted.count == read.count && written.count == read.count);
        for (int i = 0; i < read.count; i++) {
            assert_int_equal(painted.frames[i].number, read.frames[i].number);
            assert_true(painted.frames[i].time == read.frames[i].time);
            assert_float_equal(written.frames[i].time, read.frames[i].time - read.frames[0].time,
                               1e-5);
            assert_float_equal(written.frames[i].sum / 1024, 100, 1);
        }
    }
}

static void transparency_stays_but_not_under_paint(void **state)
{
    (void)state;
    test_shell(FFMPEG "-f lavfi -i color=red@0:2x2,format=rgba -frames:v 1 clear.png");
    reading painted = {0};
    rewrite("clear.png", "kept.png");
    assert_ok(et_rewrite(
        &(et_reader_settings){.input = "clear.png"},
        &(et_writer_settings){.path = "covered.png", .paint = note_frame, .opaque = &painted}));
    test_shell("alpha() { " FFMPEG "-i $1 -vf alphaextract -f rawvideo - | od -An -tx1 -N1; }; "
               "test $(alpha kept.png) = 00 && test $(alpha covered.png) = ff");
}

/* The tone starts within a frame of the white picture, in audio track `track`. */
static void assert_in_sync(const char *path, int track)
{
    test_shell("ffmpeg -nostdin -i %s -map 0:v -map 0:a:%d -vf blackdetect=0.1 -af "
               "silencedetect=-20dB:0.1 "
               "-f null - 2>&1 | tr -d ' ' | grep -Eo '(black|silence)_end:[0-9.]+' | awk -F: "
               "'{t[NR] = $2} END {exit !(NR == 2 && (t[1] - t[2]) ^ 2 < 0.04 ^ 2)}'",
               path, track);
}

static void sound_is_copied_or_re_encoded_in_sync(void **state)
{
    (void)state;
    static const char *const outputs[] = {"o.mp4", "o.mkv", "o.webm"};
    test_shell(FFMPEG CLAPPER "-map 0 -map 1 -map 1 -c:a:0 aac -c:a:1 pcm_s16le two.mov "
                              "-map 0 -map 1 -output_ts_offset 3600 late.ts");
    for (int i = 0; i < ET_COUNT(outputs); i++) {
        rewrite("two.mov", outputs[i]);
        assert_in_sync(outputs[i], 0);
        assert_in_sync(outputs[i], 1);
    }
    rewrite("late.ts", "o.mp4");
    assert_in_sync("o.mp4", 0);
    assert_ok(et_rewrite(&(et_reader_settings){.input = "two.mov", .start = 0.5, .end = 1.5},
                         &(et_writer_settings){.path = "o.mp4"}));
    assert_in_sync("o.mp4", 0);
    assert_in_sync("o.mp4", 1);
    assert_float_equal(read_file("o.mp4").facts.duration, 1, 0.06);
}

static void colour_tags_stay_and_covers_and_places_go(void **state)
{
    (void)state;
    test_shell(FFMPEG CARD
               "-frames:v 1 cover.jpg -t 0.2 -vf setparams=range=tv:color_primaries=bt2020:"
               "color_trc=arib-std-b67:colorspace=bt2020nc -color_primaries bt2020 "
               "-color_trc arib-std-b67 -colorspace bt2020nc hdr.mp4 && " FFMPEG
               "-i hdr.mp4 -i cover.jpg -map 0 -map 1 -c copy -disposition:v:1 "
               "attached_pic -metadata location=+48.8577+002.2950/ phone.mp4");
    rewrite("phone.mp4", "out.mp4");
    test_shell("test $(" PROBE("stream=color_space,color_transfer,color_primaries:format_tags="
                               "location") "out.mp4) = bt2020nc,arib-std-b67,bt2020");
}

static void failures_are_reported_once(void **state)
{
    (void)state;
    static const struct {
        const char *output;
        int status;
    } cases[] = {{"o.png", ET_ERR_ARGUMENT}, {"o.xyz", ET_ERR_ARGUMENT}, {"full.mp4", ET_ERR_IO}};
    test_shell(FFMPEG MOVING "in.mp4 && ln -s /dev/full full.mp4");
    for (int i = 0; i < ET_COUNT(cases); i++) {
        test_messages messages = {0};
        const et_writer_settings output = {.path = cases[i].output, .log = test_log(&messages)};
        assert_int_equal(et_rewrite(&(et_reader_settings){.input = "in.mp4"}, &output),
                         cases[i].status);
        assert_true(messages.count == 1 && strstr(messages.last, cases[i].output));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_keeps_the_picture),
        cmocka_unit_test(every_input_keeps_its_colours),
        cmocka_unit_test(a_later_frame_of_another_shape_keeps_it),
        cmocka_unit_test(the_painter_sees_the_readers_frames_and_their_times_are_kept),
        cmocka_unit_test(transparency_stays_but_not_under_paint),
        cmocka_unit_test(sound_is_copied_or_re_encoded_in_sync),
        cmocka_unit_test(colour_tags_stay_and_covers_and_places_go),
        cmocka_unit_test(failures_are_reported_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
