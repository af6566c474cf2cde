/* The two nets of the neural engine: where they are kept, and getting them there. */
#ifndef EIGENTRACK_MODELS_H
#define EIGENTRACK_MODELS_H

#include <eigentrack/common.h>

typedef enum et_model { ET_MODEL_DETECTOR, ET_MODEL_EMBEDDER, ET_MODELS } et_model;

/* A net as its publisher offers it on the Hugging Face hub. */
typedef struct et_model_source {
    const char *file, *repository, *revision;
    const char *sha256; /* in lower-case hexadecimal */
    const char *licence;
} et_model_source;

ET_API const et_model_source *et_model_published(et_model model);

/* The folder of nets: `chosen` unless it is NULL, else $EIGENTRACK_MODELS, else eigentrack/models
 * in $XDG_DATA_HOME or ~/.local/share. It need not exist. The caller frees it. */
ET_API int et_models_folder(const char *chosen, char **folder, const et_log *log);

typedef enum et_model_state {
    ET_MODEL_MISSING,
    ET_MODEL_VERIFIED,
    ET_MODEL_DIFFERENT, /* damaged, or a variant that someone put there */
} et_model_state;

/* Compares the file in the folder with its checksum. */
ET_API int et_model_check(const et_model_source *source, const char *folder, et_model_state *state,
                          const et_log *log);

/* Downloads the file from $HF_ENDPOINT, else https://huggingface.co, making the folder if need
 * be. Only a download with the right checksum gets the file's name, and replaces what had it.
 * Nothing else in the library reaches the network unasked. */
ET_API int et_model_fetch(const et_model_source *source, const char *folder, const et_stop *stop,
                          const et_log *log);

#endif
