/* Pictures and charts, written into one folder. */
#ifndef EIGENFACES_FIGURES_H
#define EIGENFACES_FIGURES_H

#include "common/chart.h"
#include "filter.h"
#include "trial.h"

/* After a failure, or with no folder, nothing is written. */
typedef struct figures {
    const cli_state *cli;
    const char *folder;
    int status;
} figures;

typedef struct curve {
    const char *name;
    scores scores;
} curve;

/* Curves over the same shares. */
typedef struct sweep {
    const shares *shares;
    curve curves[6];
    int count;
} sweep;

/* Writes a whole file or none, and replaces one only under --force. Frees the bytes. */
int save_bytes(const cli_state *cli, const char *path, void *bytes, size_t size);

/* As PNG or JPEG, by the extension. */
int save_picture(const cli_state *cli, const char *path, picture p);

/* Refuses an output that is the input. */
int check_distinct(const cli_state *cli, const char *output, const char *input);

/* Makes the folder, which may be NULL. One that is not empty needs --force. */
figures figures_open(const cli_state *cli, const char *folder, const char *input);

void figures_chart(figures *f, const char *file, const chart *figure);

/* The recognition rate, and the mean order of the models, against theta. */
void figures_rates(figures *f, const char *file, const char *title, const sweep *s);
void figures_orders(figures *f, const char *file, const char *title, const sweep *s);

/* The mean face, the eigenfaces and the cumulative eigenvalues of the set's first `count` faces. */
void figures_everyone(figures *f, const faces *set, int count);

/* One person's eigenfaces, and their images' shifts. */
void figures_person(figures *f, const faces *set, const person *who);

/* What filter_compare gives for the first few people, a row each. */
void figures_restoration(figures *f, const char *file, const faces *set);

#endif
