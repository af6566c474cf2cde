/* A test card for the tests of reading and writing video, and ways to look at what comes back. */
#ifndef ET_TESTS_FOOTAGE_H
#define ET_TESTS_FOOTAGE_H

#include "base/util.h"
#include "support/test.h"
#include "video/reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FFMPEG "ffmpeg -nostdin -v error -y "

/* 96x64, with a red, a green, a blue and a white quarter, in reading order. */
#define CARD                                                                                       \
    "-f lavfi -i color=white:96x64:r=25,drawbox=0:0:48:32:0xc02020:fill,"                          \
    "drawbox=48:0:48:32:0x20c020:fill,drawbox=0:32:48:32:0x2020c0:fill "

/* Four seconds in which every frame differs, with B-frames that nothing refers to. */
#define MOVING "-f lavfi -i testsrc2=128x96:r=25:d=4 "
#define X264 "-c:v libx264 -preset veryfast -g 30 -x264-params b-adapt=0:scenecut=0"
#define X265 "-c:v libx265 -preset ultrafast -g 30 -x265-params log-level=none"

/* At a position given as shares of the picture, scaled to eight bits. */
static inline double sample(const et_plane *plane, double x, double y)
{
    const uint8_t *at = plane->origin + (int)(x * plane->width) * plane->step_x +
                        (int)(y * plane->height) * plane->step_y;
    uint16_t word = *at;
    if (plane->depth > 8)
        memcpy(&word, at, sizeof word);
    return ldexp(word, 8 - plane->depth);
}

static inline void assert_card(const et_picture *picture)
{
    static const double limited[4][3] = {
        {85, 104, 198}, {124, 81, 69}, {59, 198, 117}, {235, 128, 128}};
    for (int quarter = 0; quarter < 4; quarter++)
        for (int i = 0; i < picture->plane_count; i++) {
            double value =
                sample(&picture->planes[i], quarter & 1 ? 0.75 : 0.25, quarter & 2 ? 0.75 : 0.25);
            if (picture->full_range)
                value = i ? 128 + (value - 128) * 224 / 255 : 16 + value * 219 / 255;
            assert_float_equal(value, limited[quarter][i], 5);
        }
}

typedef struct seen_frame {
    int64_t number;
    double time;
    int width, height;
    double sum; /* of some luma samples; -1 without pixels */
} seen_frame;

typedef struct reading {
    int status; /* of opening, or else of the end */
    et_input_facts facts;
    test_messages messages;
    seen_frame frames[400];
    int count, skipped;
} reading;

static inline double fingerprint(const et_picture *picture)
{
    double sum = 0;
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 32; x++)
            sum += sample(&picture->planes[0], x / 32.0, y / 32.0);
    return sum;
}

/* Reads a whole input. `check` may be NULL. */
static inline reading read_all(et_reader_settings settings, void (*check)(const et_picture *))
{
    reading r = {0};
    et_reader *reader;
    settings.log = test_log(&r.messages);
    if ((r.status = et_reader_open(&reader, &settings)))
        return r;
    r.facts = *et_reader_facts(reader);
    for (et_frame frame; !(r.status = et_reader_next(reader, &frame)); r.count++) {
        const et_picture *picture = &frame.picture;
        assert_in_range(r.count, 0, ET_COUNT(r.frames) - 1);
        r.frames[r.count] = (seen_frame){frame.number, frame.time, picture->width, picture->height,
                                         picture->plane_count ? fingerprint(picture) : -1};
        r.skipped += !picture->plane_count;
        if (check)
            check(picture);
        et_picture_release(&frame.picture);
    }
    et_reader_close(&reader);
    return r;
}

static inline reading read_file(const char *path)
{
    return read_all((et_reader_settings){.input = path, .threads = 2}, NULL);
}

/* Asserts that every frame of the file is the card, upright and in its colours. */
static inline reading read_card(const char *path)
{
    const reading r = read_all((et_reader_settings){.input = path}, assert_card);
    if (r.status != ET_END || !r.count || r.messages.count)
        fail_msg("%s: status %d, %s", path, r.status, r.messages.last);
    return r;
}

/* Stores the card turned by `filter` in an MP4 whose display matrix is a b c d. The options for
 * this differ between FFmpeg's releases; the bytes do not. */
static inline void make_turned(const char *path, const char *filter, const char *matrix)
{
    test_shell(FFMPEG CARD
               "-vf %s -frames:v 10 %s && python3 -c 'import struct, sys; "
               "f = open(sys.argv[1], \"r+b\"); f.seek(f.read().index(b\"tkhd\") + 44); "
               "a, b, c, d = (int(v) << 16 for v in sys.argv[2:]); "
               "f.write(struct.pack(\">5i\", a, b, 0, c, d))' %s %s",
               filter, path, path, matrix);
}

#endif
