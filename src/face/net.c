#include "face/net.h"

#include "base/checksum.h"
#include "base/log.h"
#include "base/util.h"
#include "face/net_compiler.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct et_net_copy {
    et_net *net;
    et_net_copy *next_idle;
    ov_compiled_model_t *compiled;
    ov_infer_request_t *request;
    ov_tensor_t *input;
    int width, height;
};

struct et_net {
    et_net_settings settings;
    atomic_bool broken;
    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t changed;
    et_net_copy *idle;
    int copies;
    bool compiling;
    et_net_compiler compiler; /* belongs to the thread that is compiling */
    char path[];
};

int et_net_open(et_net **net, const et_net_settings *settings)
{
    const size_t path_size = strlen(settings->path) + 1;
    et_net *n = *net = malloc(sizeof *n + path_size);
    if (!n)
        return ET_ERR_MEMORY;
    *n = (et_net){.settings = *settings,
                  .compiler.settings = &n->settings,
                  .lock = PTHREAD_MUTEX_INITIALIZER,
                  .changed = PTHREAD_COND_INITIALIZER};
    n->settings.path = memcpy(n->path, settings->path, path_size);
    if (et_checksum_file(n->path, &(et_stop){0}, &n->compiler.checksum))
        return ET_OK;
    const int status = et_fail(&settings->log, ET_ERR_MODELS, "%s: %s", n->path, strerror(errno));
    et_net_close(net);
    return status;
}

uint32_t et_net_checksum(const et_net *net)
{
    return net->compiler.checksum;
}

static void free_copy(et_net_copy *copy)
{
    ov_tensor_free(copy->input);
    ov_infer_request_free(copy->request);
    ov_compiled_model_free(copy->compiled);
    free(copy);
}

void et_net_close(et_net **net)
{
    et_net *n = *net;
    if (!n)
        return;
    for (et_net_copy *copy = n->idle, *next; copy; copy = next) {
        next = copy->next_idle;
        free_copy(copy);
    }
    et_net_compiler_close(&n->compiler);
    pthread_cond_destroy(&n->changed);
    pthread_mutex_destroy(&n->lock);
    free(n);
    *net = NULL;
}

/* A net that failed once fails for good, and says so once. */
static int broken(et_net *net)
{
    if (!atomic_exchange(&net->broken, true))
        et_say(&net->settings.log, ET_LOG_ERROR,
               "%s: OpenVINO cannot run this net. Either memory is short, or the file is damaged, "
               "which `eigentrack models` mends",
               net->path);
    return ET_ERR_MODELS;
}

static int make_copy(et_net *net, et_net_copy **made)
{
    et_net_copy *copy = calloc(1, sizeof *copy);
    if (!copy)
        return ET_ERR_MEMORY;
    copy->net = net;
    if (!et_net_compile(&net->compiler, &copy->compiled) ||
        ov_compiled_model_create_infer_request(copy->compiled, &copy->request) != OK) {
        free_copy(copy);
        return broken(net);
    }
    *made = copy;
    return ET_OK;
}

/* Called with the lock held, which it lets go while it works. */
static int add_copy(et_net *net)
{
    net->compiling = true;
    pthread_mutex_unlock(&net->lock);
    et_net_copy *copy = NULL;
    const int status = make_copy(net, &copy);
    pthread_mutex_lock(&net->lock);
    net->compiling = false;
    if (copy) {
        net->copies++;
        copy->next_idle = net->idle;
        net->idle = copy;
    }
    pthread_cond_broadcast(&net->changed);
    return status;
}

void et_net_prepare(et_net *net, int copies)
{
    pthread_mutex_lock(&net->lock);
    int status = ET_OK;
    while (net->copies < ET_MIN(copies, net->settings.max_copies) && !net->compiling &&
           !net->broken && !status)
        status = add_copy(net);
    pthread_mutex_unlock(&net->lock);
}

int et_net_borrow(et_net *net, et_net_copy **copy)
{
    int status = ET_OK;
    pthread_mutex_lock(&net->lock);
    while (!status && !net->idle) {
        if (net->broken)
            status = ET_ERR_MODELS;
        else if (!net->compiling && net->copies < net->settings.max_copies)
            status = add_copy(net);
        else
            pthread_cond_wait(&net->changed, &net->lock);
    }
    *copy = status ? NULL : net->idle;
    if (*copy)
        net->idle = (*copy)->next_idle;
    pthread_mutex_unlock(&net->lock);
    return status;
}

void et_net_return(et_net_copy **copy)
{
    if (!*copy)
        return;
    et_net *net = (*copy)->net;
    pthread_mutex_lock(&net->lock);
    (*copy)->next_idle = net->idle;
    net->idle = *copy;
    pthread_cond_signal(&net->changed);
    pthread_mutex_unlock(&net->lock);
    *copy = NULL;
}

int et_net_input(et_net_copy *copy, int width, int height, float **planes)
{
    if (width != copy->width || height != copy->height) {
        int64_t dimensions[] = {1, 3, height, width};
        ov_tensor_free(copy->input);
        copy->input = NULL;
        copy->width = 0;
        if (ov_tensor_create(F32, (ov_shape_t){4, dimensions}, &copy->input) != OK)
            return ET_ERR_MEMORY;
        if (ov_infer_request_set_tensor(copy->request, copy->net->settings.input, copy->input))
            return broken(copy->net);
        copy->width = width;
        copy->height = height;
    }
    return ov_tensor_data(copy->input, (void **)planes) == OK ? ET_OK : broken(copy->net);
}

int et_net_run(et_net_copy *copy)
{
    return ov_infer_request_infer(copy->request) == OK ? ET_OK : broken(copy->net);
}

int et_net_output(et_net_copy *copy, const char *name, size_t count, const float **values)
{
    ov_tensor_t *tensor = NULL;
    ov_element_type_e type;
    size_t size;
    const bool fits = ov_infer_request_get_tensor(copy->request, name, &tensor) == OK &&
                      ov_tensor_get_element_type(tensor, &type) == OK && type == F32 &&
                      ov_tensor_get_size(tensor, &size) == OK && size == count &&
                      ov_tensor_data(tensor, (void **)values) == OK;
    ov_tensor_free(tensor); /* the request keeps the values */
    return fits ? ET_OK : broken(copy->net);
}
