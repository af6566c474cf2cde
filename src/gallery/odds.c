#include "gallery/odds.h"

#include <math.h>

double et_surprise(et_engine engine, const et_signature *a, const et_signature *b, double overlap)
{
    const double cosine = sqrt(overlap / (a->lead * b->lead));
    return -log10(
        fmax(1e-30, erfc(cosine / (engine == ET_ENGINE_NEURAL ? 0.115 : 0.15) / M_SQRT2)));
}

double et_surprise_between(et_engine engine, const et_signature *a, const et_signature *b)
{
    return et_surprise(engine, a, b, et_signature_overlap(a, b));
}

double et_chance(double surprise, int people)
{
    return surprise > 0 ? -expm1(people * log1p(-pow(10, -surprise))) : 1;
}
