/* Files as devices save them. */
#include "footage.h"

#include <eigentrack/image.h>

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* By EXIF value, from 1: how the picture is stored, and the matrix that shows it upright. */
static const struct {
    const char *filter, *matrix;
} turns[] = {
    {"null", "1 0 0 1"},
    {"hflip", "-1 0 0 1"},
    {"hflip,vflip", "-1 0 0 -1"},
    {"vflip", "1 0 0 -1"},
    {"transpose=cclock_flip", "0 1 1 0"},
    {"transpose=cclock", "0 1 -1 0"},
    {"transpose=clock_flip", "0 -1 -1 0"},
    {"transpose=clock", "0 -1 1 0"},
};

static void assert_steady(const reading *r, int count, double step)
{
    assert_int_equal(r->status, ET_END);
    assert_int_equal(r->count, count);
    for (int i = 0; i < count; i++) {
        assert_int_equal(r->frames[i].number, i);
        assert_float_equal(r->frames[i].time, i * step, 1e-3);
    }
}

static void every_matrix_comes_out_upright(void **state)
{
    (void)state;
    for (int i = 0; i < ET_COUNT(turns); i++) {
        make_turned("turned.mp4", turns[i].filter, turns[i].matrix);
        const reading r = read_card("turned.mp4");
        assert_true(r.facts.width == 96 && r.facts.height == 64);
    }
}

/* Puts an EXIF orientation into a JPEG, PNG or WebP file. */
static void add_exif(const char *path, int value)
{
    test_shell(
        "python3 - %s %d <<'END'\n"
        "import struct, sys, zlib\n"
        "data, value = open(sys.argv[1], 'rb').read(), int(sys.argv[2])\n"
        "mark, order = (b'II', '<') if value %% 2 else (b'MM', '>')\n"
        "tiff = mark + struct.pack(order + 'HIHHHIHHI', 42, 8, 1, 0x112, 3, 1, value, 0, 0)\n"
        "if data[1:4] == b'PNG':\n"
        "    body = b'eXIf' + tiff\n"
        "    chunk = struct.pack('>I', 26) + body + struct.pack('>I', zlib.crc32(body))\n"
        "    data = data[:33] + chunk + data[33:]\n"
        "elif data[:4] == b'RIFF':\n"
        "    data = b'RIFF' + struct.pack('<I', len(data) + 26) + data[8:]\n"
        "    data += b'EXIF' + struct.pack('<I', 26) + tiff\n"
        "else:\n"
        "    data = data[:2] + b'\\xff\\xe1\\0\\x22Exif\\0\\0' + tiff + data[2:]\n"
        "open(sys.argv[1], 'wb').write(data)\n"
        "END",
        path, value);
}

static void every_exif_orientation_comes_out_upright(void **state)
{
    (void)state;
    static const char *const paths[] = {"card.jpg", "card.png", "card.webp"};
    for (int i = 0; i < ET_COUNT(turns); i++) {
        const char *filter = turns[i].filter;
        test_shell(FFMPEG CARD "-vf %s -frames:v 1 card.jpg -vf %s -frames:v 1 card.png "
                               "-vf %s -frames:v 1 -c:v libwebp card.webp",
                   filter, filter, filter);
        for (int kind = 0; kind < (i == 5 ? ET_COUNT(paths) : 1); kind++) {
            add_exif(paths[kind], i + 1);
            const reading r = read_card(paths[kind]);
            assert_true(r.facts.still && r.count == 1 && r.facts.width == 96);
        }
    }
}

static void every_pixel_format_gives_the_same_colours(void **state)
{
    (void)state;
    static const char *const formats[] = {
        "yuv420p",  "yuv410p", "yuv422p10le", "yuv444p16be", "yuva420p", "nv12",
        "nv21",     "yuyv422", "uyvy422",     "p010le",      "yuvj420p", "gray",
        "gray16le", "ya8",     "rgb48be",     "bgra",
    };
    char command[2048] = FFMPEG CARD;
    for (int i = 0; i < ET_COUNT(formats); i++)
        (void)snprintf(command + strlen(command), sizeof command - strlen(command),
                       "-frames:v 2 -pix_fmt %s -f rawvideo %s ", formats[i], formats[i]);
    test_shell("%s", command);
    for (int i = 0; i < ET_COUNT(formats); i++) {
        const et_source_settings raw = {"rawvideo", "96x64", "10", .pixel_format = formats[i]};
        const reading r =
            read_all((et_reader_settings){.input = formats[i], .source = raw}, assert_card);
        assert_steady(&r, 2, 0.1);
    }
}

static void assert_one_field(const et_picture *picture)
{
    assert_int_equal(picture->height, 64);
    assert_int_equal(picture->planes[0].height, 32);
    assert_float_equal(fingerprint(picture) / 1024, 200, 5);
}

static void an_interlaced_frame_is_its_first_field(void **state)
{
    (void)state;
    for (int bottom = 0; bottom < 2; bottom++) {
        const char *order = bottom ? "bff" : "tff";
        test_shell(FFMPEG
                   "-f lavfi -i \"color=s=96x64:d=0.2,geq='if(mod(Y+%d,2),50,200)':128:128\" "
                   "-vf setfield=%s -c:v libx264 -crf 1 -flags +ildct -x264-params %s=1 fields.ts",
                   bottom, order, order);
        assert_int_equal(
            read_all((et_reader_settings){.input = "fields.ts"}, assert_one_field).count, 5);
    }
}

static void a_turn_turns_the_aspect_too(void **state)
{
    (void)state;
    make_turned("wide.mp4", "scale=48:64,setsar=2", "1 0 0 1");
    assert_float_equal(read_card("wide.mp4").facts.aspect, 2, 0);
    make_turned("wide.mp4", "scale=48:64,transpose=cclock,setsar=1/2", "0 1 -1 0");
    assert_float_equal(read_card("wide.mp4").facts.aspect, 2, 0);
}

static void size_format_and_clock_may_change_midstream(void **state)
{
    (void)state;
    test_shell(FFMPEG CARD
               "-t 1 -c:v libx264 -output_ts_offset 3600 a.ts "
               "-t 1 -c:v libx264 -s 192x128 -pix_fmt yuv444p10 b.ts "
               "-t 1 -c:v libx264 -output_ts_offset 500 c.ts && cat a.ts b.ts c.ts >joined.ts");
    const reading r = read_card("joined.ts");
    assert_steady(&r, 75, 0.04);
    assert_true(r.frames[24].width == 96 && r.frames[25].width == 192);
}

static void times_come_from_the_timestamps_or_else_the_rate(void **state)
{
    (void)state;
    test_shell(FFMPEG MOVING "-vf 'select=lt(n\\,5)+eq(n\\,50)' -fps_mode vfr -output_ts_offset 7 "
                             "variable.mkv -r 10 -bf 2 raw.h264");
    const reading variable = read_file("variable.mkv"), raw = read_file("raw.h264");
    assert_int_equal(variable.count, 6);
    assert_float_equal(variable.frames[0].time, 0, 0);
    assert_float_equal(variable.frames[5].time, 2, 1e-6);
    assert_steady(&raw, raw.count, 0.1);
    assert_in_range(raw.count, 40, 42);
}

static void any_name_is_a_file(void **state)
{
    (void)state;
    static const char *const names[] = {"a:b.mp4", "100%d.jpg", "{*}.jpg", "concat:x|y", "x.txt"};
    test_shell(FFMPEG CARD "-frames:v 1 card.jpg");
    for (int i = 0; i < ET_COUNT(names); i++) {
        test_shell("cp card.jpg '%s'", names[i]);
        assert_true(read_card(names[i]).facts.still);
    }
}

static void a_photo_is_one_frame_whatever_follows_it(void **state)
{
    (void)state;
    test_shell(FFMPEG CARD "-frames:v 1 card.jpg -frames:v 1 -s 48x32 preview.jpg -frames:v 3 "
                           "many.mjpeg && cat card.jpg preview.jpg >phone.JPG");
    assert_int_equal(read_card("phone.JPG").count, 1);
    assert_int_equal(read_card("many.mjpeg").count, 3);
}

static void assert_refused(const char *path, int status, const char *why)
{
    const reading r = read_file(path);
    assert_int_equal(r.status, status);
    assert_int_equal(r.messages.count, 1);
    if (!strstr(r.messages.last, path) || !strstr(r.messages.last, why))
        fail_msg("%s", r.messages.last);
}

static void what_is_not_footage_is_refused_by_name(void **state)
{
    (void)state;
    test_shell(FFMPEG CARD
               "-frames:v 1 cover.jpg -t 1 whole.mp4 && " FFMPEG
               "-f lavfi -i sine=d=1 -i cover.jpg -map 0 -map 1 -c:v copy "
               "-disposition:v attached_pic song.m4a && head -c 900 whole.mp4 >cut.mp4 "
               "&& : >empty.mp4 && seq -f 'Line %%g of notes' 99 | tee notes.txt >notes.jpg "
               "&& printf 'YUV4MPEG2 W20000 H20000 F1:1\\nFRAME\\n' >huge.y4m"
               "&& printf 'P5 30000 30000 255 x' >huge.pgm");
    assert_refused("missing.mp4", ET_ERR_NOT_FOUND, "No such file");
    assert_refused("empty.mp4", ET_ERR_FORMAT, "empty");
    assert_refused("song.m4a", ET_ERR_FORMAT, "no video");
    assert_refused("cut.mp4", ET_ERR_FORMAT, "index");
    assert_refused("notes.txt", ET_ERR_FORMAT, "not a video");
    assert_refused("notes.jpg", ET_ERR_FORMAT, "not a photo");
    assert_refused("huge.y4m", ET_ERR_FORMAT, "268 megapixels");
    assert_refused("huge.pgm", ET_ERR_FORMAT, "268 megapixels");
}

static void a_file_that_is_cut_off_gives_what_decodes(void **state)
{
    (void)state;
    static const char *const names[] = {"x.ts", "x.mkv", "x.mp4", "x.avi"};
    test_shell(FFMPEG MOVING "x.ts x.mkv -movflags faststart x.mp4 x.avi");
    for (int i = 0; i < ET_COUNT(names); i++) {
        assert_int_equal(read_file(names[i]).status, ET_END);
        test_shell("truncate -s $(($(wc -c <%s) / 2 | 1)) %s", names[i], names[i]);
        assert_refused(names[i], ET_ERR_DAMAGED, "cut off");
        assert_in_range(read_file(names[i]).count, 25, 60);
    }
}

static void a_slow_film_whose_frames_are_reordered_is_whole(void **state)
{
    (void)state;
    test_shell(FFMPEG "-f lavfi -i testsrc=size=64x48:rate=0.2:duration=40 -bf 2 slides.mkv");
    const reading slides = read_file("slides.mkv");
    assert_int_equal(slides.status, ET_END);
    assert_int_equal(slides.count, 8);
}

static void a_pipe_is_spooled_even_with_its_index_last(void **state)
{
    (void)state;
    test_shell(FFMPEG MOVING "-crf 0 last.mp4 -crf 0 x.mkv && mkfifo pipe");
    for (int i = 0; i < 3; i++) {
        const char *name = i ? "last.mp4" : "x.mkv";
        const int spool = i < 2 ? open("spool", O_RDWR | O_CREAT | O_TRUNC, 0600) : 0;
        test_shell("cat %s >pipe &", name);
        const reading r = read_all((et_reader_settings){.input = "pipe", .spool = spool}, NULL);
        assert_steady(&r, 100, 0.04);
        if (spool > 0) {
            test_shell("cmp spool %s", name);
            close(spool);
        }
    }
}

static void a_photo_may_come_through_a_pipe(void **state)
{
    (void)state;
    test_shell(FFMPEG CARD "-frames:v 1 card.jpg -frames:v 1 card.png && mkfifo photo");
    for (int png = 0; png < 2; png++) {
        test_shell("cat card.%s >photo &", png ? "png" : "jpg");
        assert_true(read_card("photo").facts.still);
    }
}

static void a_password_is_masked_wherever_it_stands(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"rtsp://me:p@ss/w?rd@cam:554/1", "rtsp://me:***@cam:554/1"},
        {"rtsp://me:123/4@cam/1", "rtsp://me:***@cam/1"},
        {"rtsp://me@cam:554/1", "rtsp://me@cam:554/1"},
        {"http://cam/v?user=me&loginPas=x&PWD=y&n=1",
         "http://cam/v?user=me&loginPas=***&PWD=***&n=1"},
        {"rtsp://cam/user=me_password=x_channel=1", "rtsp://cam/user=me_password=***"},
        {"srt://[::1]:9?passphrase=x", "srt://[::1]:9?passphrase=***"},
        {"me:too@home.mp4", "me:too@home.mp4"},
    };
    for (int i = 0; i < ET_COUNT(cases); i++) {
        char *label = et_input_label(cases[i][0]);
        assert_string_equal(label, cases[i][1]);
        free(label);
    }
}

static void a_heic_photo_is_read_whole(void **state)
{
    (void)state;
    /* Four tiles of one colour each, in a grid that is stored on its side. */
    test_shell(FFMPEG CARD
               "-vf 'scale=128:128,transpose=clock,untile=2x2' -frames:v 4 "
               "-c:v libx265 -x265-params log-level=none:keyint=1:info=0 tiles.mp4 && "
               "python3 \"$ET_TEST_ROOT/tests/support/make_heic.py\" tiles.mp4 phone.heic");
    const reading r = read_card("phone.heic");
    assert_true(r.facts.still && r.facts.width == 128 && r.facts.height == 128);
    test_shell("truncate -s 300 phone.heic");
    assert_refused("phone.heic", ET_ERR_FORMAT, "cannot decode");
}

static void images_survive_a_round_trip(void **state)
{
    (void)state;
    enum { WIDTH = 37, HEIGHT = 5 };
    uint8_t pixels[WIDTH * 3 * HEIGHT];
    uint64_t seed = 1;
    for (int i = 0; i < ET_COUNT(pixels); i++)
        pixels[i] = (uint8_t)(256 * test_random(&seed));
    for (et_pixel_format format = ET_PIXELS_GREY; format <= ET_PIXELS_BGR; format++) {
        const int stride = format == ET_PIXELS_GREY ? WIDTH : 3 * WIDTH;
        et_image back, image = {format, WIDTH, HEIGHT, {pixels}, {stride}};
        assert_ok(et_image_write(&image, "noise.png", NULL));
        assert_ok(et_image_read(&back, "noise.png", format, NULL));
        assert_memory_equal(back.data[0], pixels, (size_t)stride * HEIGHT);
        et_image_free(&back);
    }
    et_image card;
    make_turned("turned.mp4", turns[5].filter, turns[5].matrix);
    assert_ok(et_image_read(&card, "turned.mp4", ET_PIXELS_RGB, NULL));
    assert_ok(et_image_write(&card, "card.jpg", NULL));
    assert_int_equal(et_image_write(&card, "card.gif", NULL), ET_ERR_ARGUMENT);
    et_image_free(&card);
    read_card("card.jpg");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_matrix_comes_out_upright),
        cmocka_unit_test(every_exif_orientation_comes_out_upright),
        cmocka_unit_test(every_pixel_format_gives_the_same_colours),
        cmocka_unit_test(an_interlaced_frame_is_its_first_field),
        cmocka_unit_test(a_turn_turns_the_aspect_too),
        cmocka_unit_test(size_format_and_clock_may_change_midstream),
        cmocka_unit_test(times_come_from_the_timestamps_or_else_the_rate),
        cmocka_unit_test(any_name_is_a_file),
        cmocka_unit_test(a_photo_is_one_frame_whatever_follows_it),
        cmocka_unit_test(what_is_not_footage_is_refused_by_name),
        cmocka_unit_test(a_file_that_is_cut_off_gives_what_decodes),
        cmocka_unit_test(a_slow_film_whose_frames_are_reordered_is_whole),
        cmocka_unit_test(a_pipe_is_spooled_even_with_its_index_last),
        cmocka_unit_test(a_photo_may_come_through_a_pipe),
        cmocka_unit_test(a_password_is_masked_wherever_it_stands),
        cmocka_unit_test(a_heic_photo_is_read_whole),
        cmocka_unit_test(images_survive_a_round_trip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
