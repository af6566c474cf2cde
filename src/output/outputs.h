/* All the sinks of one job. */
#ifndef ET_OUTPUT_OUTPUTS_H
#define ET_OUTPUT_OUTPUTS_H

#include "output/sink.h"

typedef struct et_outputs {
    et_sink *sinks;
    int count;
    unsigned traits; /* that any of their formats has */
} et_outputs;

/* Picks the formats, and touches no file. Close the outputs whatever this returns. */
int et_outputs_choose(et_outputs *outputs, const et_job *job, const et_redaction *redaction,
                      const et_log *log);

/* Fails if an output would replace the file at `path`, which may be NULL. `role` says what that
 * is to the user, such as "an input". */
int et_outputs_spare(const et_outputs *outputs, const char *path, const char *role);

/* Opens every sink, or none if one of the files exists and may not be overwritten. */
int et_outputs_open(et_outputs *outputs, bool live);

void et_outputs_close(et_outputs *outputs);

#endif
