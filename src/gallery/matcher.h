/* Finds the enrolled person nearest to a track, and decides whether that is near enough.
 * Safe from any thread. */
#ifndef ET_GALLERY_MATCHER_H
#define ET_GALLERY_MATCHER_H

#include <eigentrack/gallery.h>

#include "gallery/signature.h"

typedef struct et_match {
    char name[ET_MAX_NAME + 1]; /* empty when nobody is enrolled */
    float distance;             /* NaN when nobody is enrolled */
    double chance;              /* the share of strangers who come this close to someone */
    bool contested; /* someone else, such as a twin, is near enough too and about as near */
    bool accepted;
    bool sure; /* accepted by so wide a margin that no more crops are needed */
} et_match;

typedef struct et_matcher et_matcher;

/* It knows nobody at first. The describer must outlive it. */
int et_matcher_open(et_matcher **matcher, et_describer *describer, const et_settings *settings);
void et_matcher_close(et_matcher **matcher);

/* Replaces the people by those of a gallery, or keeps them if that fails. */
int et_matcher_load(et_matcher *matcher, et_gallery *gallery);

/* Grows with each load, which outdates earlier matches. */
int et_matcher_generation(et_matcher *matcher);

double et_matcher_false_names(const et_matcher *matcher);

void et_matcher_find(et_matcher *matcher, const et_signature *signature, et_match *match);

/* The share of strangers who come as close to one of the named people, whoever else is nearer. */
double et_matcher_chance_among(et_matcher *matcher, const et_signature *signature,
                               et_strings names);

#endif
