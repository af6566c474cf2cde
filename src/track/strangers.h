/* The unnamed people of one run, numbered from 1. Safe from any thread.
 * Past a few thousand, those unseen for longest are forgotten, so memory stays bounded. */
#ifndef ET_TRACK_STRANGERS_H
#define ET_TRACK_STRANGERS_H

#include "base/util.h"
#include "gallery/signature.h"

/* The usual risk. It is low because one camera and one light make people more alike than those
 * that the odds were measured on, and one person under two numbers is the lesser fault. */
#define ET_FALSE_MERGES 2e-6
#define ET_FALSE_MERGES_OF_PHOTOS 5e-4

typedef struct et_strangers et_strangers;
typedef ET_ARRAY(int) et_numbers;

int et_strangers_open(et_strangers **strangers, const et_features *features);
void et_strangers_close(et_strangers **strangers);

/* What else is known of a face. */
typedef struct et_clues {
    double risk;     /* the share of newcomers who may be taken for someone seen before */
    et_numbers busy; /* strangers who are elsewhere in the picture */
    et_numbers near; /* and those who were in it a moment before or after, who need less proof */
} et_clues;

/* The stranger that a signature is of, or 0 for someone new. */
int et_strangers_find(et_strangers *strangers, const et_signature *signature,
                      const et_clues *clues);

/* Adds the signature to what is known of a stranger. A *number of 0 becomes a new one's. */
int et_strangers_learn(et_strangers *strangers, int *number, const et_signature *signature);

/* Drops a number that turned out to be someone else's double. It is not given out again. */
void et_strangers_forget(et_strangers *strangers, int number);

/* Writes "unknown-N". */
void et_stranger_name(char name[ET_MAX_NAME + 1], int number);

#endif
