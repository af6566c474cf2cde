/* A context holds what sources share: the nets, the enrolled people and the strangers seen so
 * far. Any number of threads may use one at once. */
#ifndef EIGENTRACK_CONTEXT_H
#define EIGENTRACK_CONTEXT_H

#include <eigentrack/common.h>
#include <eigentrack/subspace.h>

typedef struct et_settings {
    et_engine engine;    /* one that differs from the gallery's is an error */
    const char *models;  /* the folder of nets; NULL, the default, is et_models_folder()'s */
    const char *gallery; /* the people to name; NULL, the default, names nobody */
    double false_names;  /* the share of strangers that may get a name; (0, 0.5], 0.005 */
    int threads;         /* the most that compute at once; 0, the default, is one a core */
    et_stop stop;        /* ends the rebuilding of a gallery whose features are out of date */
    et_log log;
} et_settings;

ET_API void et_settings_default(et_settings *settings);

typedef struct et_context et_context;

/* The settings need outlive only the call; the log's `opaque` must outlive the context. */
ET_API int et_context_open(et_context **context, const et_settings *settings);

/* Close its streams first. */
ET_API void et_context_close(et_context **context);

/* Reads the gallery again if its file has changed. Open streams use the new people from their
 * next frame on. After a failure the old people stay. */
ET_API int et_context_refresh(et_context *context);

/* The subspace that the engine's features of these crops span. The caller frees it. */
ET_API int et_context_describe(et_context *context, const et_crop *crops, int count,
                               et_subspace **subspace);

#endif
