/* Watches one source of a live job, through any number of connections. */
#ifndef ET_PIPELINE_LIVE_SOURCE_H
#define ET_PIPELINE_LIVE_SOURCE_H

#include "pipeline/live_outputs.h"

/* Returns ET_OK when the source has ended or the outputs' stop has asked. Any other result is the
 * source's failure, or the outputs', which then is in `*fatal` too. */
int et_live_watch(et_live_outputs *outputs, int index, int *fatal);

/* Sleeps, unless stopped. Returns false if it was. */
bool et_live_pause(const et_stop *stop, double seconds);

#endif
