/* Finds a net's file. */
#ifndef ET_FACE_MODELS_H
#define ET_FACE_MODELS_H

#include <eigentrack/models.h>

/* `folder` is as for et_models_folder. Where the file cannot be read, the one line logged says
 * how to get it. The caller frees the path. */
int et_model_path(const char *folder, et_model which, char **path, const et_log *log);

/* A folder or URL and a name below it, with one slash between. NULL when memory runs out. */
char *et_models_join(const char *folder, const char *name);

#endif
