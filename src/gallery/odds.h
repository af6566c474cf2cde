/* How unlikely it is that two different people come as close as two signatures do. */
#ifndef ET_GALLERY_ODDS_H
#define ET_GALLERY_ODDS_H

#include "gallery/signature.h"

/* The surprise of two signatures is -log10 of the share of pairs of different people that overlap
 * as much: 3 is one pair in a thousand. */
double et_surprise_between(et_engine engine, const et_signature *a, const et_signature *b);

/* The same for a track's claim to a name, from its overlap with that person's grade. */
double et_surprise(et_engine engine, const et_signature *track, const et_signature *enrolled,
                   double overlap);

/* The share of strangers who come that close to at least one of so many people. */
double et_chance(double surprise, int people);

#endif
