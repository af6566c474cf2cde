/* Pushes raw grey frames through the library, and prints who is in each.
 *
 *     ffmpeg -i meeting.mp4 -s 640x360 -r 25 -pix_fmt gray -f rawvideo - |
 *         frames people.db 640 360 25 */
#include <eigentrack/eigentrack.h>

#include <stdio.h>
#include <stdlib.h>

static void say(void *opaque, et_log_level level, const char *message)
{
    (void)opaque;
    if (level <= ET_LOG_WARNING)
        (void)fprintf(stderr, "%s\n", message);
}

/* Answers lag behind their frames, so there may be none yet, or many. */
static int print_answers(et_stream *stream)
{
    et_answer answer;
    int status;
    while ((status = et_stream_receive(stream, &answer)) == ET_OK)
        for (int i = 0; i < answer.face_count; i++) {
            const et_face *face = &answer.faces[i];
            printf("%.2f\t%s\t%.0f\t%.0f\n", answer.time, face->person, face->box.x, face->box.y);
        }
    return status == ET_AGAIN || status == ET_END ? ET_OK : status;
}

static int push_frames(et_stream *stream, int width, int height, double rate)
{
    uint8_t *pixels = calloc((size_t)width, (size_t)height);
    const et_image image = {ET_PIXELS_GREY, width, height, {pixels}, {width}};
    int status = pixels ? ET_OK : ET_ERR_MEMORY;
    for (int n = 0; !status && fread(pixels, (size_t)width * (size_t)height, 1, stdin); n++)
        if (!(status = et_stream_send(stream, &image, n / rate)))
            status = print_answers(stream);
    free(pixels);
    if (!status)
        status = et_stream_flush(stream);
    return status ? status : print_answers(stream);
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        (void)fputs("usage: frames GALLERY WIDTH HEIGHT RATE < grey frames\n", stderr);
        return 2;
    }
    et_settings settings;
    et_settings_default(&settings);
    settings.gallery = argv[1];
    settings.log.write = say;
    et_stream_settings stream_settings;
    et_stream_settings_default(&stream_settings);

    et_context *context;
    et_stream *stream = NULL;
    int status = et_context_open(&context, &settings);
    if (!status)
        status = et_stream_open(&stream, context, &stream_settings);
    if (!status)
        status = push_frames(stream, (int)strtol(argv[2], NULL, 10), (int)strtol(argv[3], NULL, 10),
                             strtod(argv[4], NULL));
    et_stream_close(&stream);
    et_context_close(&context);
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
