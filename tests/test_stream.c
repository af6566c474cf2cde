/* A program pushes its own frames through a stream. */
#include "support/test.h"

#include <eigentrack/eigentrack.h>

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static et_context *context;
static test_messages messages;

static int open_context(void **state)
{
    (void)state;
    test_shell("$ET_TEST_COMMAND enroll -q -g people.db --name Grace %s",
               test_media("grace_hopper.jpg"));
    et_settings settings;
    et_settings_default(&settings);
    settings.gallery = "people.db";
    settings.log = test_log(&messages);
    return et_context_open(&context, &settings);
}

static int close_context(void **state)
{
    (void)state;
    et_context_close(&context);
    return 0;
}

static et_stream *open_stream(et_stream_settings settings)
{
    et_stream *stream;
    assert_ok(et_stream_open(&stream, context, &settings));
    return stream;
}

static et_image read_portrait(const char *name, et_pixel_format format)
{
    et_image image;
    assert_ok(et_image_read(&image, test_media(name), format, NULL));
    return image;
}

static void assert_grace(const et_answer *answer)
{
    assert_int_equal(answer->face_count, 1);
    assert_string_equal(answer->faces->name, "Grace");
    assert_float_equal(answer->faces->box.x + answer->faces->box.w / 2, 265, 15);
}

static void assert_shows_grace(const et_image *image)
{
    et_stream *stream = open_stream((et_stream_settings){.live = true});
    et_answer answer;
    assert_ok(et_stream_send(stream, image, 0));
    assert_ok(et_stream_receive(stream, &answer));
    assert_grace(&answer);
    assert_int_equal(et_stream_receive(stream, &answer), ET_AGAIN);
    et_stream_close(&stream);
}

static void every_pixel_format_is_answered_at_once_when_live(void **state)
{
    (void)state;
    for (et_pixel_format format = ET_PIXELS_GREY; format <= ET_PIXELS_BGR; format++) {
        et_image image = read_portrait("grace_hopper.jpg", format);
        assert_shows_grace(&image);
        et_image_free(&image);
    }
    et_image grey = read_portrait("grace_hopper.jpg", ET_PIXELS_GREY);
    uint8_t neutral[1024];
    memset(neutral, 128, sizeof neutral);
    for (et_pixel_format format = ET_PIXELS_YUV420; format <= ET_PIXELS_NV12; format++)
        assert_shows_grace(&(et_image){
            format, grey.width, grey.height, {grey.data[0], neutral, neutral}, {grey.stride[0]}});
    et_image_free(&grey);
}

static int64_t check_answers(et_stream *stream, int64_t next, int last_status)
{
    et_answer answer;
    int status;
    for (; (status = et_stream_receive(stream, &answer)) == ET_OK; next++) {
        assert_int_equal(answer.frame, next);
        assert_grace(&answer);
        assert_int_equal(answer.faces->track, 1);
    }
    assert_int_equal(status, last_status);
    return next;
}

static void every_frame_is_answered_in_order_with_a_bounded_lag(void **state)
{
    (void)state;
    enum { RATE = 5, FRAMES = 30 * RATE, MOST_LAG = 11 * RATE };
    et_image image = read_portrait("grace_hopper.jpg", ET_PIXELS_GREY);
    et_stream *stream = open_stream((et_stream_settings){0});
    int64_t answered = 0;
    for (int i = 0; i < FRAMES; i++) {
        assert_ok(et_stream_send(stream, &image, (double)i / RATE));
        answered = check_answers(stream, answered, ET_AGAIN);
        assert_true(i - answered < MOST_LAG);
    }
    assert_ok(et_stream_flush(stream));
    assert_int_equal(check_answers(stream, answered, ET_END), FRAMES);
    et_stream_close(&stream);
    et_image_free(&image);
}

static void a_stranger_is_the_same_in_a_later_stream(void **state)
{
    (void)state;
    et_image image = read_portrait("astronaut.png", ET_PIXELS_RGB);
    for (int i = 0; i < 2; i++) {
        et_stream *stream = open_stream((et_stream_settings){0});
        et_answer answer;
        assert_ok(et_stream_send(stream, &image, 0));
        assert_ok(et_stream_flush(stream));
        assert_ok(et_stream_receive(stream, &answer));
        assert_int_equal(answer.face_count, 1);
        assert_string_equal(answer.faces->person, "unknown-1");
        assert_null(answer.faces->name);
        assert_true(answer.faces->distance > 1.3f);
        et_stream_close(&stream);
    }
    et_image_free(&image);
}

static void the_callers_signal_stack_is_left_alone(void **state)
{
    (void)state;
    stack_t before, after;
    assert_int_equal(sigaltstack(NULL, &before), 0);
    et_settings settings;
    et_settings_default(&settings);
    et_context *fresh;
    assert_ok(et_context_open(&fresh, &settings));
    et_subspace *subspace;
    assert_ok(et_context_describe(fresh, &(et_crop){.quality = 1, .face_width = 64}, 1, &subspace));
    assert_int_equal(sigaltstack(NULL, &after), 0);
    assert_ptr_equal(after.ss_sp, before.ss_sp);
    et_subspace_free(&subspace);
    et_context_close(&fresh);
}

static void a_bad_frame_is_refused_and_the_stream_goes_on(void **state)
{
    (void)state;
    static const uint8_t pixel;
    const et_image dot = {ET_PIXELS_GREY, 1, 1, {&pixel}, {1}};
    const et_image huge = {ET_PIXELS_GREY, 1 << 15, 1 << 15, {&pixel}, {0}};
    et_stream *stream = open_stream((et_stream_settings){0});
    messages.count = 0;
    assert_ok(et_stream_send(stream, &dot, 1));
    assert_int_equal(et_stream_send(stream, &dot, 0), ET_ERR_ARGUMENT);
    assert_int_equal(et_stream_send(stream, &dot, NAN), ET_ERR_ARGUMENT);
    assert_int_equal(et_stream_send(stream, &(et_image){0}, 2), ET_ERR_ARGUMENT);
    assert_int_equal(et_stream_send(stream, &huge, 2), ET_ERR_LIMIT);
    assert_ok(et_stream_send(stream, &dot, 2));
    assert_ok(et_stream_flush(stream));
    assert_int_equal(et_stream_send(stream, &dot, 3), ET_ERR_ARGUMENT);
    assert_int_equal(messages.count, 5);
    et_answer answer;
    for (int i = 0; i < 2; i++) {
        assert_ok(et_stream_receive(stream, &answer));
        assert_int_equal(answer.frame, i);
    }
    assert_int_equal(et_stream_receive(stream, &answer), ET_END);
    et_stream_close(&stream);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pixel_format_is_answered_at_once_when_live),
        cmocka_unit_test(every_frame_is_answered_in_order_with_a_bounded_lag),
        cmocka_unit_test(a_stranger_is_the_same_in_a_later_stream),
        cmocka_unit_test(the_callers_signal_stack_is_left_alone),
        cmocka_unit_test(a_bad_frame_is_refused_and_the_stream_goes_on),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
