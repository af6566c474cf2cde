/* The tables hold the overlaps that pairs of different people were measured to reach, and
 * docs/accuracy.md says on whom. With gamma = 1 the overlap of two sets of views is normalised so
 * well that one table serves a photo and a long clip alike. */
#include "gallery/odds.h"

#include "base/util.h"
#include "face/crop.h"
#include "face/pixels.h"

enum { KNOTS = 7 };
static const double surprises[KNOTS] = {0, 0.5, 1, 2, 3, 4, 5};
static const double neural_roots[KNOTS] = {0, 0.121, 0.172, 0.252, 0.315, 0.385, 0.435};
static const double classic_overlaps[KNOTS] = {0.05, 0.125, 0.162, 0.220, 0.275, 0.325, 0.370};

/* Linear between the knots, and past the last. */
static double look_up(const double table[KNOTS], double x)
{
    int i = 1;
    while (i < KNOTS - 1 && x > table[i])
        i++;
    const double t = (x - table[i - 1]) / (table[i] - table[i - 1]);
    return fmax(0, surprises[i - 1] + t * (surprises[i] - surprises[i - 1]));
}

static double surprise_of(et_engine engine, const et_signature *a, const et_signature *b,
                          double overlap, double least_small_b)
{
    /* Blur makes everyone alike, the more so when it is on both sides. */
    const double small_a = et_smallness(a->support.face_width);
    const double small_b = fmax(et_smallness(b->support.face_width), least_small_b);
    const double blur = 1 + 0.09 * (small_a + small_b) + 0.06 * small_a * small_b;
    if (engine == ET_ENGINE_NEURAL)
        return look_up(neural_roots, sqrt(overlap) / blur);
    /* In pixels, two single crops may agree in pose and light alone. */
    const bool single = a->order + b->order <= 2 * ET_PIXEL_VIEWS;
    return look_up(classic_overlaps, overlap / (blur * blur * (single ? 1.15 : 1)));
}

/* The neural engine compares a small face with shrunk crops. In one picture and its mirror image,
 * noise keeps strangers apart all the same. More views average it away, and then the blur of the
 * enrolled side counts too. */
double et_surprise(et_engine engine, const et_signature *track, const et_signature *enrolled,
                   double overlap)
{
    const bool averaged = engine == ET_ENGINE_NEURAL && track->order > 2;
    return surprise_of(engine, track, enrolled, overlap,
                       averaged ? et_smallness(track->support.face_width) : 0);
}

double et_surprise_between(et_engine engine, const et_signature *a, const et_signature *b)
{
    return surprise_of(engine, a, b, et_signature_overlap(a, b), 0);
}

double et_chance(double surprise, int people)
{
    return surprise > 0 ? -expm1(people * log1p(-pow(10, -surprise))) : 1;
}
