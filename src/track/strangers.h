/* The unnamed people of one run, numbered from 1. Safe from any thread.
 * Past a few thousand, those unseen for longest are forgotten, so memory stays bounded. */
#ifndef ET_TRACK_STRANGERS_H
#define ET_TRACK_STRANGERS_H

#include "base/util.h"
#include "gallery/signature.h"

#define ET_FALSE_MERGES 0.01 /* the usual risk for et_strangers_find */

typedef struct et_strangers et_strangers;
typedef ET_ARRAY(int) et_numbers;

int et_strangers_open(et_strangers **strangers, const et_features *features);
void et_strangers_close(et_strangers **strangers);

/* The stranger that a signature is of, other than those who are `busy` elsewhere in the picture.
 * 0 for someone new. `risk` is the share of newcomers who may be taken for someone seen before. */
int et_strangers_find(et_strangers *strangers, const et_signature *signature,
                      const et_numbers *busy, double risk);

/* Adds the signature to what is known of a stranger. A *number of 0 becomes a new one's. */
int et_strangers_learn(et_strangers *strangers, int *number, const et_signature *signature);

/* Drops a number that turned out to be someone else's double. It is not given out again. */
void et_strangers_forget(et_strangers *strangers, int number);

/* Writes "unknown-N". */
void et_stranger_name(char name[ET_MAX_NAME + 1], int number);

#endif
