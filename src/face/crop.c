#include "face/crop.h"

#include <complex.h>

/* Where SFace expects the landmarks, in its input of 112 by 112. */
static const et_point anchors[ET_LANDMARKS] = {{38.2946f, 51.6963f},
                                               {73.5318f, 51.5014f},
                                               {56.0252f, 71.7366f},
                                               {41.5493f, 92.3655f},
                                               {70.7299f, 92.2041f}};
#define FACE_IN_CROP 0.7f /* the width of a detector's box over the side of its crop */

/* A rotation, scale and shift, with points as complex numbers: z -> turn * z + shift. */
typedef struct similarity {
    float complex turn, shift;
} similarity;

static float complex as_complex(et_point p)
{
    return p.x + p.y * I;
}

/* Takes the crop to the picture: the inverse of the least-squares fit of landmarks to anchors. */
static similarity align(const et_detection *face)
{
    float complex from[ET_LANDMARKS], to[ET_LANDMARKS], from_mean = 0, to_mean = 0;
    for (int i = 0; i < ET_LANDMARKS; i++) {
        from[i] = as_complex(face->landmarks[i]);
        to[i] =
            (as_complex(anchors[i]) + 0.5f + 0.5f * I) * ((float)ET_CROP_SIDE / ET_ENLARGED_SIDE);
        from_mean += from[i] / ET_LANDMARKS;
        to_mean += to[i] / ET_LANDMARKS;
    }
    float complex spread = 0, agreement = 0;
    for (int i = 0; i < ET_LANDMARKS; i++) {
        spread += (from[i] - from_mean) * conjf(from[i] - from_mean);
        agreement += (to[i] - to_mean) * conjf(from[i] - from_mean);
    }
    /* Landmarks that make no face must still give a crop of about the box's size. */
    const float box_scale = et_box_size(face->box) / ET_CROP_SIDE;
    float complex turn = spread / agreement;
    if (!(cabsf(turn) > box_scale / 4 && cabsf(turn) < box_scale * 4))
        turn = box_scale;
    return (similarity){turn, from_mean - turn * to_mean};
}

static float ramp(float x, float zero_at, float one_at)
{
    return ET_CLAMP((x - zero_at) / (one_at - zero_at), 0, 1);
}

float et_smallness(float face_width)
{
    return ramp(1 / fmaxf(face_width, 1), 1 / (FACE_IN_CROP * ET_CROP_SIDE), 1 / ET_SMALL_FACE);
}

float et_face_quality(const et_picture *picture, const et_detection *face)
{
    const similarity place = align(face);
    float complex at[ET_LANDMARKS];
    for (int i = 0; i < ET_LANDMARKS; i++)
        at[i] = (as_complex(face->landmarks[i]) - place.shift) / place.turn;
    const float eyes = crealf(at[ET_RIGHT_EYE] - at[ET_LEFT_EYE]);
    const float middle =
        crealf(at[ET_LEFT_EYE] + at[ET_RIGHT_EYE] + at[ET_LEFT_MOUTH] + at[ET_RIGHT_MOUTH]) / 4;
    const float turned = fabsf(crealf(at[ET_NOSE]) - middle) / fmaxf(eyes, 1);
    const float inside = et_box_area(et_box_intersection(face->box, et_picture_bounds(picture))) /
                         et_box_area(face->box);
    const float large = face->box.w * face->box.w / (face->box.w * face->box.w + 24 * 24);
    return fmaxf(ET_LEAST_QUALITY, large * ramp(face->score, 0.55f, 0.92f) *
                                       fmaxf(0.15f, ramp(turned, 0.9f, 0.1f)) *
                                       ramp(inside, 0.5f, 1));
}

/* The four samples around a coordinate, and their weights under Keys's cubic (a = -0.75). */
typedef struct cubic {
    int at[4];
    float weight[4];
} cubic;

static cubic cubic_at(float x, int size)
{
    const float a = -0.75f, below = floorf(x - 0.5f), t = x - 0.5f - below, u = 1 - t;
    cubic c = {.weight = {a * t * u * u, ((a + 2) * t - (a + 3)) * t * t + 1,
                          ((a + 2) * u - (a + 3)) * u * u + 1, a * u * t * t}};
    for (int i = 0; i < 4; i++)
        c.at[i] = ET_CLAMP((int)below - 1 + i, 0, size - 1);
    return c;
}

static float interpolate(et_raster from, const cubic *x, const cubic *y)
{
    float sum = 0;
    for (int j = 0; j < 4; j++) {
        const float *row = from.values + y->at[j] * from.stride;
        sum += y->weight[j] * (x->weight[0] * row[x->at[0]] + x->weight[1] * row[x->at[1]] +
                               x->weight[2] * row[x->at[2]] + x->weight[3] * row[x->at[3]]);
    }
    return sum;
}

static void warp(et_crop *crop, et_raster from, similarity place, bool full_range)
{
    const float black = full_range ? 0 : 16, gain = full_range ? 1 : 255.0f / 219;
    uint8_t *to = crop->pixels;
    for (int y = 0; y < ET_CROP_SIDE; y++) {
        float complex z = place.turn * (0.5f + ((float)y + 0.5f) * I) + place.shift;
        for (int x = 0; x < ET_CROP_SIDE; x++, z += place.turn) {
            const cubic across = cubic_at(crealf(z), from.width);
            const cubic down = cubic_at(cimagf(z), from.height);
            const float value = (interpolate(from, &across, &down) - black) * gain + 0.5f;
            *to++ = (uint8_t)ET_CLAMP(value, 0, 255);
        }
    }
}

/* A large face is first shrunk to a little over the crop's size, since the warp does not average.
 * A small one is taken pixel for pixel. */
int et_crop_cut(et_crop *crop, const et_picture *picture, const et_detection *face)
{
    enum { MOST = 2 * ET_CROP_SIDE + 8 };
    similarity place = align(face);
    const float step = fmaxf(1, cabsf(place.turn) / 1.4f);
    const float reach = (fabsf(crealf(place.turn)) + fabsf(cimagf(place.turn))) * ET_CROP_SIDE;
    const int side = ET_MIN((int)(reach / step) + 6, MOST);
    const float complex centre = place.turn * (ET_CROP_SIDE / 2.0f) * (1 + I) + place.shift;
    const float span = (float)side * step;
    const et_box region = {roundf(crealf(centre) - span / 2), roundf(cimagf(centre) - span / 2),
                           span, span};
    float values[MOST * MOST];
    const et_raster around = {values, side, side, side};
    const int status = et_picture_resample(picture, 0, region, around);
    if (status)
        return status;
    place = (similarity){place.turn / step, (place.shift - region.x - region.y * I) / step};
    warp(crop, around, place, picture->full_range);
    crop->face_width = face->box.w;
    crop->quality = et_face_quality(picture, face);
    return ET_OK;
}

int et_crop_shrink(et_crop *small, const et_crop *crop, float face_width)
{
    const int side = ET_MIN((int)lroundf(face_width / FACE_IN_CROP), ET_CROP_SIDE);
    const et_plane plane = {crop->pixels, 1, ET_CROP_SIDE, ET_CROP_SIDE, ET_CROP_SIDE, 8};
    float values[ET_CROP_PIXELS];
    const et_raster shrunk = {values, side, side, side};
    const int status =
        et_plane_resample(&plane, (et_box){0, 0, ET_CROP_SIDE, ET_CROP_SIDE}, shrunk);
    if (status)
        return status;
    warp(small, shrunk, (similarity){(float)side / ET_CROP_SIDE, 0}, true);
    small->face_width = fminf(face_width, crop->face_width);
    small->quality = crop->quality;
    return ET_OK;
}

void et_crop_mirror(et_crop *mirror, const et_crop *crop)
{
    *mirror = *crop;
    for (int y = 0; y < ET_CROP_SIDE; y++)
        for (int x = 0; x < ET_CROP_SIDE; x++)
            mirror->pixels[y * ET_CROP_SIDE + x] = crop->pixels[(y + 1) * ET_CROP_SIDE - 1 - x];
}

void et_crop_enlarge(float out[ET_ENLARGED_SIDE * ET_ENLARGED_SIDE], const et_crop *crop)
{
    enum { SIDE = ET_ENLARGED_SIDE };
    cubic taps[SIDE];
    for (int i = 0; i < SIDE; i++)
        taps[i] = cubic_at(((float)i + 0.5f) * ((float)ET_CROP_SIDE / SIDE), ET_CROP_SIDE);
    float wide[ET_CROP_SIDE][SIDE] = {0};
    for (int y = 0; y < ET_CROP_SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            for (int i = 0; i < 4; i++)
                wide[y][x] +=
                    taps[x].weight[i] * (float)crop->pixels[y * ET_CROP_SIDE + taps[x].at[i]];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            float value = 0;
            for (int i = 0; i < 4; i++)
                value += taps[y].weight[i] * wide[taps[y].at[i]][x];
            out[y * SIDE + x] = ET_CLAMP(value, 0, 255);
        }
}
