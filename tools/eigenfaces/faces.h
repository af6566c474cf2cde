/* A set of grey faces of one size, person by person. */
#ifndef EIGENFACES_FACES_H
#define EIGENFACES_FACES_H

#include "filter.h"

enum { MAX_IMAGES = 50000, MAX_VALUES = 1 << 28 };

typedef struct face {
    picture image;
    char *path; /* for messages */
} face;

typedef struct person {
    char *name;
    int first, count; /* among the faces */
} person;

typedef struct faces {
    face *items;
    person *people;
    int count, people_count;
} faces;

/* Reads FOLDER/NAME/IMAGE and FOLDER/NAME_0001.EXT, or the crops of a gallery. People are in the
 * bytewise order of their names, and "2.pgm" comes before "10.pgm". Free the set whatever this
 * returns. */
int faces_read(const cli_state *cli, const char *path, faces *set);

/* Appends photos as one more person, whose name is empty. */
int faces_add_photos(const cli_state *cli, faces *set, char *const *paths, int count);

/* A copy of the set with another version of each image. Free it whatever this returns. */
int faces_transform(const cli_state *cli, const faces *set, version wanted,
                    filter_settings settings, faces *out);

void faces_free(faces *set);

/* Keeps the first `count` images of those who have as many, and drops the others. */
void faces_trim(faces *set, int count);

/* Refuses a set in which someone has fewer images than `least`. */
int faces_require(const cli_state *cli, const faces *set, int least);

/* NULL if nobody has this name. */
const person *faces_find(const faces *set, const char *name);

/* For each trial, the indices of all the faces, each person's shuffled among themselves. No trials
 * give the order of the files, once. The caller frees them. */
int *faces_shuffle(const faces *set, int trials, int seed);

#endif
