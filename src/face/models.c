#include "face/models.h"

#include "base/folders.h"
#include "base/log.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const et_model_source published[ET_MODELS] = {
    [ET_MODEL_DETECTOR] = {"face_detection_yunet_2023mar.onnx", "opencv/face_detection_yunet",
                           "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
                           "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
                           "MIT"},
    [ET_MODEL_EMBEDDER] = {"face_recognition_sface_2021dec.onnx", "opencv/face_recognition_sface",
                           "3d7082438a6e4551e840c9b2bb60b71e8da4b524",
                           "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
                           "Apache-2.0"},
};

const et_model_source *et_model_published(et_model model)
{
    return (unsigned)model < ET_MODELS ? &published[model] : NULL;
}

char *et_models_join(const char *folder, const char *name)
{
    const bool has_slash = *folder && folder[strlen(folder) - 1] == '/';
    char *path;
    return asprintf(&path, "%s%s%s", folder, has_slash ? "" : "/", name) < 0 ? NULL : path;
}

int et_models_folder(const char *chosen, char **folder, const et_log *log)
{
    const char *named = chosen && *chosen ? chosen : getenv("EIGENTRACK_MODELS");
    char data[PATH_MAX];
    *folder = NULL;
    if (named && *named)
        *folder = strdup(named);
    else if (et_user_folder(data, "XDG_DATA_HOME", ".local/share/"))
        *folder = et_models_join(data, "models");
    else
        return et_fail(log, ET_ERR_MODELS, "no folder for the nets: set EIGENTRACK_MODELS or HOME");
    return *folder ? ET_OK : ET_ERR_MEMORY;
}

int et_model_path(const char *folder, et_model which, char **path, const et_log *log)
{
    char *resolved;
    *path = NULL;
    int err = et_models_folder(folder, &resolved, log);
    if (err)
        return err;
    *path = et_models_join(resolved, published[which].file);
    free(resolved);
    if (!*path)
        return ET_ERR_MEMORY;
    if (!access(*path, R_OK))
        return ET_OK;
    err = et_fail(log, ET_ERR_MODELS,
                  "%s: %s; get the nets with 'eigentrack models%s', or use --engine classic", *path,
                  strerror(errno), folder ? " --models FOLDER" : "");
    free(*path);
    *path = NULL;
    return err;
}
