/* The parts of a context, for the rest of pipeline/. */
#ifndef ET_PIPELINE_CONTEXT_H
#define ET_PIPELINE_CONTEXT_H

#include <eigentrack/context.h>

#include "track/parts.h"
#include "track/roster.h"

const et_log *et_context_log(const et_context *context);
et_engine et_context_engine(const et_context *context);    /* never ET_ENGINE_DEFAULT */
int et_context_threads(const et_context *context);         /* at least 1 */
const char *et_context_gallery(const et_context *context); /* its path, or NULL */

/* The threads for one of so many inputs that are analysed side by side, which is `weight` of the
 * whole job, from 0 to 1. */
int et_context_share(const et_context *context, int inputs, double weight);

/* How many of an input's `threads` its reader may decode on. */
int et_context_decoders(const et_context *context, int threads);

et_describer *et_context_describer(et_context *context);
et_parts *et_context_parts(et_context *context);

/* A roster that knows the context's people and no stranger yet. */
int et_context_open_roster(et_context *context, et_roster **roster);

/* Whether two subspaces from et_context_describe are, beyond reasonable doubt, of one person. */
bool et_context_same_person(const et_context *context, const et_subspace *a, const et_subspace *b);

#endif
