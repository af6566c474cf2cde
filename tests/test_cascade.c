#include "support/test.h"

#include "face/cascade.h"
#include "face/cascade_scan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 512 };

/* The astronaut's face and eyes, as YuNet finds them. */
static const et_box FACE = {178, 63, 90, 113};
static const et_point EYES[] = {{200, 102}, {247, 103}};

static uint8_t pixels[SIZE][SIZE];
static const et_picture picture = {.planes = {{pixels[0], 1, SIZE, SIZE, SIZE, 8}},
                                   .plane_count = 1,
                                   .width = SIZE,
                                   .height = SIZE,
                                   .aspect = 1};

static void load(const char *sample, const char *filter)
{
    test_shell("ffmpeg -v error -y -i '%s' -vf 'scale=512:512,%s' -pix_fmt gray -f rawvideo grey",
               test_media(sample), filter);
    FILE *file = fopen("grey", "rb");
    assert_int_equal(fread(pixels, sizeof pixels, 1, file), 1);
    fclose(file);
}

/* Counts the likely faces, and gives the last. */
static int find(et_box region, float smallest, float largest, et_detection *face)
{
    et_detections found = {0};
    assert_ok(et_cascade_find(&picture, region, smallest, largest, &found));
    int count = 0;
    for (int i = 0; i < found.count; i++)
        if (found.items[i].score >= 0.6f) {
            *face = found.items[i];
            count++;
        }
    free(found.items);
    return count;
}

static et_detection only_face(void)
{
    et_detection face = {0};
    assert_int_equal(find(et_picture_bounds(&picture), 20, SIZE, &face), 1);
    return face;
}

static void a_portrait_has_one_face_where_the_net_puts_it(void **state)
{
    (void)state;
    load("astronaut.png", "null");
    const et_detection face = only_face();
    assert_true(et_box_iou(face.box, FACE) > 0.7f);
    for (int i = 0; i < 2; i++)
        assert_true(hypotf(face.landmarks[i].x - EYES[i].x, face.landmarks[i].y - EYES[i].y) <
                    FACE.w / 10);
}

static void a_tilted_face_has_tilted_eyes(void **state)
{
    (void)state;
    load("astronaut.png", "rotate=0.3");
    const et_detection face = only_face();
    assert_true(face.landmarks[ET_RIGHT_EYE].y > face.landmarks[ET_LEFT_EYE].y + 5);
}

static void a_known_face_is_followed_into_a_steep_tilt(void **state)
{
    (void)state;
    load("astronaut.png", "crop=240:240:103:0,rotate=-0.55,pad=512:512");
    const et_box expected = et_box_around((et_point){120, 120}, FACE.w, FACE.h);
    et_detection face = {0};
    assert_int_equal(find(et_box_scaled(expected, 2), 80, 130, &face), 1);
    assert_true(et_box_iou(face.box, expected) > 0.6f);
}

static void the_region_and_the_sizes_bound_the_search(void **state)
{
    (void)state;
    load("astronaut.png", "null");
    et_detection face = {0};
    assert_int_equal(find((et_box){300, 0, 1000, 1000}, 20, SIZE, &face), 0);
    assert_int_equal(find((et_box){-50, -50, 20, 20}, 0, INFINITY, &face), 0);
    assert_int_equal(find(et_picture_bounds(&picture), 20, 40, &face), 0);
    assert_int_equal(find(et_picture_bounds(&picture), 200, SIZE, &face), 0);
}

static void the_box_is_steady_wherever_the_search_starts(void **state)
{
    (void)state;
    load("astronaut.png", "null");
    const et_box whole = only_face().box;
    uint64_t seed = 1;
    for (int i = 0; i < 30; i++) {
        const et_box region = et_box_scaled(FACE, 1.8f + (float)test_random(&seed));
        et_detection face = {0};
        assert_int_equal(find(region, 75 + 20 * (float)test_random(&seed), 125, &face), 1);
        assert_true(et_box_iou(face.box, whole) > 0.8f);
    }
}

static void a_crowd_is_found_across_the_seams_of_tiles(void **state)
{
    (void)state;
    load("astronaut.png", "crop=160:160:144:40,scale=64:64,loop=63:1,tile=8x8");
    et_detection face = {0};
    assert_int_equal(find(et_picture_bounds(&picture), 20, SIZE, &face), 64);
}

static void a_landscape_has_no_face(void **state)
{
    (void)state;
    load("rocket.jpg", "null");
    et_detection face = {0};
    assert_int_equal(find(et_picture_bounds(&picture), 20, SIZE, &face), 0);
}

/* The sum over a rectangle, or of its squares, in the window at (x, y), pixel by pixel. */
static double plain_sum(int x, int y, const uint16_t corners[4], int power)
{
    double sum = 0;
    for (int v = corners[0] / ET_TILE_STRIDE; v < corners[3] / ET_TILE_STRIDE; v++)
        for (int u = corners[0] % ET_TILE_STRIDE; u < corners[3] % ET_TILE_STRIDE; u++)
            sum += pixels[y + v][x + u] * (power == 2 ? pixels[y + v][x + u] : 1);
    return sum;
}

static int plain_stages_passed(int x, int y)
{
    const uint16_t inner[4] = ET_CASCADE_RECT(1, 1, 1, 18, 18);
    const double contrast =
        sqrt(324 * plain_sum(x, y, inner, 2) - pow(plain_sum(x, y, inner, 1), 2));
    const et_stump *stump = et_cascade_stumps;
    for (int stage = 0; stage < ET_CASCADE_STAGES; stage++) {
        double votes = 0;
        for (int i = 0; i < et_cascade_stages[stage].stumps; i++, stump++) {
            const uint16_t(*rects)[4] = stump->rects[0];
            const double parts = plain_sum(x, y, rects[1], 1) + plain_sum(x, y, rects[2], 1);
            const double feature = stump->weight * parts - plain_sum(x, y, rects[0], 1);
            votes += feature < stump->threshold * contrast ? stump->below : stump->above;
        }
        if (contrast <= 324 * 6 || votes < et_cascade_stages[stage].threshold - 1e-5)
            return stage;
    }
    return ET_CASCADE_STAGES;
}

/* Floats may tip a vote that doubles do not, so one window in a thousand may differ. */
static void the_vector_scan_agrees_with_the_definition(void **state)
{
    (void)state;
    load("astronaut.png", "scale=110:110,pad=512:512");
    static et_cascade_tile tile;
    memset(&tile, 0xff, sizeof tile);
    for (int y = 0; y < ET_TILE_HEIGHT; y++)
        for (int x = 0; x < ET_TILE_WIDTH; x++)
            tile.pixels[y][x] = pixels[y][x];
    for (tile.step = 1; tile.step <= 2; tile.step++) {
        tile.width = tile.step == 1 ? 101 : ET_TILE_WIDTH;
        tile.height = tile.step == 1 ? 57 : ET_TILE_HEIGHT;
        et_cascade_scan(&tile, ET_CASCADE_STAGES);
        const int rows = et_cascade_windows(&tile, tile.height),
                  columns = et_cascade_windows(&tile, tile.width);
        int differing = 0, faces = 0;
        for (int row = 0; row < rows; row++)
            for (int column = 0; column < columns; column++) {
                const int expected = plain_stages_passed(column * tile.step, row * tile.step);
                differing += tile.passed[row][column] != expected;
                faces += expected == ET_CASCADE_STAGES;
            }
        assert_true(faces > 0);
        assert_in_range(differing, 0, rows * columns / 1000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_portrait_has_one_face_where_the_net_puts_it),
        cmocka_unit_test(a_tilted_face_has_tilted_eyes),
        cmocka_unit_test(a_known_face_is_followed_into_a_steep_tilt),
        cmocka_unit_test(the_region_and_the_sizes_bound_the_search),
        cmocka_unit_test(the_box_is_steady_wherever_the_search_starts),
        cmocka_unit_test(a_crowd_is_found_across_the_seams_of_tiles),
        cmocka_unit_test(a_landscape_has_no_face),
        cmocka_unit_test(the_vector_scan_agrees_with_the_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
