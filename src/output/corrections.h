/* Reads our CSV back, after a spreadsheet and whoever corrected it have had their way. */
#ifndef ET_OUTPUT_CORRECTIONS_H
#define ET_OUTPUT_CORRECTIONS_H

#include <eigentrack/stream.h>

#include "base/util.h"

#include <stdio.h>

enum { ET_MAX_CORRECTIONS = 20000000 }; /* rows */

/* A face in one frame or, where `frame` is negative, in all from `start` to `end`. */
typedef struct et_correction {
    et_face face; /* its track is negative where none is given */
    const char *source;
    int64_t frame;
    double start, end;
    int row; /* as a spreadsheet counts */
} et_correction;

/* Starts zeroed. */
typedef struct et_corrections {
    ET_ARRAY(et_correction) rows;
    void *people, *sources; /* tsearch trees of the rows' strings, each of which is there once */
} et_corrections;

/* `name` is for messages. Free the corrections whatever this returns. */
int et_corrections_read(et_corrections *corrections, FILE *in, const char *name, const et_log *log);
void et_corrections_free(et_corrections *corrections);

/* Whether any row is of this person. */
bool et_corrections_mention(const et_corrections *corrections, const char *person);

#endif
