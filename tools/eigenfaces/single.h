/* One PCA of everyone, and a vote of the nearest neighbours among the projections. */
#ifndef EIGENFACES_SINGLE_H
#define EIGENFACES_SINGLE_H

#include "trial.h"
#include "views.h"

typedef enum single_kind {
    FOLDS,         /* each fold, of every so many of a person's images, against the others */
    LEAVE_ONE_OUT, /* each image against the others */
    SPLIT,         /* the rest of each person's images against their first few */
    IN_PCA,        /* each image against the others, with all of them in the PCA */
    IN_TRAINING,   /* each image against all, itself too */
} single_kind;

typedef struct single_test {
    single_kind kind;
    pixels pixels;
    int folds, train, neighbours;
} single_test;

int single_score(const cli_state *cli, const faces *set, const protocol *plan,
                 const single_test *test, scores *out);

/* Takes each image of the set's last person for a query, and gives the index of who it is. */
int single_name(const cli_state *cli, const faces *set, const single_test *test, double share,
                int *answers);

#endif
