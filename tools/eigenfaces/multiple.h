/* One PCA a person, and the distance between two of them. */
#ifndef EIGENFACES_MULTIPLE_H
#define EIGENFACES_MULTIPLE_H

#include "trial.h"
#include "views.h"

typedef struct multiple_test {
    recipe recipe;
    bool single;   /* SIED: only the first image of those at hand is used */
    bool weighted; /* the tracker's distance, with `gamma`, in place of the paper's */
    double gamma;
    et_context *context; /* unless NULL, its engine makes the models, and `recipe` is unused */
    bool tight;          /* as for views_crop */
} multiple_test;

/* Names each person's second half of images from everyone's first half, and then the reverse.
 * An engine, or a gamma above 0, takes only one share. */
int multiple_score(const cli_state *cli, const faces *set, const protocol *plan,
                   const multiple_test *test, scores *out);

/* Gives the distance from the set's last person to each of the others. */
int multiple_distances(const cli_state *cli, const faces *set, const multiple_test *test,
                       double share, double *distances);

#endif
