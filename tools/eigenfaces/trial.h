/* What the two kinds of experiment have in common: how they are repeated, and their scores. */
#ifndef EIGENFACES_TRIAL_H
#define EIGENFACES_TRIAL_H

#include "faces.h"

enum { MAX_SHARES = 101 };

/* The values of theta, in rising order. */
typedef struct shares {
    double values[MAX_SHARES];
    int count;
} shares;

typedef struct protocol {
    shares shares;
    int group;  /* people are told apart this many at a time; 0 is all at once */
    int trials; /* random orders of each person's images; 0 keeps that of the files */
    int seed;
    const int *orders; /* unless NULL, these stand in for those that faces_shuffle gives */
} protocol;

static inline int protocol_group(const protocol *plan, const faces *set)
{
    return plan->group ? MIN(plan->group, set->people_count) : set->people_count;
}

/* At one share. */
typedef struct score {
    long right, asked;
    long orders, models; /* the sum of the models' orders, and their number */
} score;

typedef struct scores {
    score at[MAX_SHARES];
} scores;

/* Some people, and one order of everyone's images. */
typedef struct trial {
    const cli_state *cli;
    const faces *set;
    const person *people;
    int people_count;
    const int *order;
    const shares *shares;
} trial;

/* Adds up the scores that `run` gives for each group in each order, in parallel. People who are
 * too few for a last group are left out. */
int trials_run(const cli_state *cli, const faces *set, const protocol *plan,
               void (*run)(const trial *t, const void *test, scores *out), const void *test,
               scores *out);

static inline double score_percent(score s)
{
    return 100 * (double)s.right / (double)s.asked;
}

static inline double score_order(score s)
{
    return (double)s.orders / (double)s.models;
}

/* The percentage right, averaged over the shares. */
double scores_percent(const scores *all, const shares *over);

#endif
