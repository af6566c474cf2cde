/* A script takes the place of the analysis, and of the roster, in a job that has corrections. */
#ifndef ET_PIPELINE_RUN_SCRIPT_H
#define ET_PIPELINE_RUN_SCRIPT_H

#include "output/corrections.h"
#include "pipeline/analysis.h"
#include "track/roster.h"

/* An unbroken run of rows with one track and one person. */
typedef struct et_script_track {
    et_face face; /* of its first row */
    et_appearance appearance;
    bool seen;
} et_script_track;

/* Starts zeroed. */
typedef struct et_script {
    const char *path;
    const et_log *log;
    et_corrections corrections;       /* the input's rows: those with times, then those by frame */
    ET_ARRAY(et_script_track) tracks; /* by number */
    int failure;                      /* of the playing, other than the reader's */
} et_script;

/* Reads the rows that are about `input`. Free the script whatever this returns. */
int et_script_read(et_script *script, const char *path, const char *input, const et_log *log);
void et_script_free(et_script *script);

/* As et_analyse. If the reader gives the `whole` input, a row beyond its end is an error. */
int et_script_play(et_script *script, et_reader *reader, const et_analysis *analysis, bool whole);

/* As et_roster_settle. */
int et_script_settle(void *script, const et_track_list *tracks);

#endif
