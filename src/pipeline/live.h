/* Live jobs: each source is watched on a thread of its own, and reopened when it is lost. */
#ifndef ET_PIPELINE_LIVE_H
#define ET_PIPELINE_LIVE_H

#include "pipeline/run.h"

/* Sets `live`, once the inputs and outputs are known, and refuses what a live job cannot do. */
int et_live_check(et_running *run);

/* Opens the outputs and writes to them until the job is stopped or its sources have ended. */
int et_live_run(et_running *run);

#endif
