#include "pipeline/labelled.h"

#include "base/log.h"
#include "base/name.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Finds the person, or makes room for them in the order of the names. */
static et_labelled_person *person_called(et_labelled *list, const char *name)
{
    int low = 0;
    for (int high = list->people.count; low < high;) {
        const int middle = low + (high - low) / 2;
        const int order = strverscmp(list->people.items[middle].name, name);
        if (!order)
            return &list->people.items[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (!ET_RESERVE(&list->people, list->people.count + 1))
        return NULL;
    et_labelled_person *person = &list->people.items[low];
    memmove(person + 1, person, (size_t)(list->people.count++ - low) * sizeof *person);
    *person = (et_labelled_person){0};
    (void)snprintf(person->name, sizeof person->name, "%s", name);
    return person;
}

/* Takes the string out of *path. */
static int add_file(et_labelled *list, const char *name, char **path)
{
    et_labelled_person *person = person_called(list, name);
    if (!person || !ET_APPEND(&person->files, *path))
        return ET_ERR_MEMORY;
    *path = NULL;
    list->file_count++;
    return ET_OK;
}

/* A log that puts a path before each message. */
typedef struct path_log {
    const et_log *log;
    const char *path;
} path_log;

static void write_with_path(void *opaque, et_log_level level, const char *message)
{
    const path_log *about = opaque;
    et_say(about->log, level, "%s: %s", about->path, message);
}

/* The folder just below `root` names the person, or else the file does, less its extension. */
static int name_from_path(char *name, const char *root, const char *path, const et_log *log)
{
    const char *below = path + strlen(root);
    below += strspn(below, "/");
    const char *end = strchr(below, '/') ? strchr(below, '/') : strrchr(below, '.');
    char typed[NAME_MAX * 4];
    (void)snprintf(typed, sizeof typed, "%.*s", (int)(end - below), below);
    if (et_name_is_stranger(typed) && strlen(typed) <= ET_MAX_NAME) {
        memcpy(name, typed, strlen(typed) + 1);
        return ET_OK;
    }
    const int err =
        et_name_normalise(name, typed, &(et_log){write_with_path, &(path_log){log, path}});
    return err == ET_ERR_ARGUMENT ? ET_ERR_FORMAT : err;
}

static int add_input(et_labelled *list, const char *input, const char *name, const et_log *log)
{
    et_paths paths = {0};
    int err = et_paths_add(&paths, input, log);
    for (int i = 0; err != ET_ERR_MEMORY && i < paths.count; i++) {
        char own[ET_MAX_NAME + 1];
        int status = name ? ET_OK : name_from_path(own, input, paths.items[i], log);
        if (!status)
            status = add_file(list, name ? name : own, &paths.items[i]);
        err = status ? status : err;
    }
    et_paths_free(&paths);
    return err;
}

static int refuse_nameless(const char *input, const et_log *log)
{
    if (strcmp(input, "-") != 0 && access(input, F_OK))
        return et_fail(log, ET_ERR_NOT_FOUND, "%s: %s", input, strerror(errno));
    return et_fail(log, ET_ERR_ARGUMENT, "%s: not a folder of people, and no name is given", input);
}

int et_labelled_list(et_labelled *list, const char *const *inputs, int count, const char *name,
                     const et_log *log)
{
    *list = (et_labelled){0};
    int err = ET_OK;
    for (int i = 0; err != ET_ERR_MEMORY && i < count; i++) {
        const int status = name || et_is_folder(inputs[i]) ? add_input(list, inputs[i], name, log)
                                                           : refuse_nameless(inputs[i], log);
        err = status ? status : err;
    }
    return err;
}

void et_labelled_free(et_labelled *list)
{
    for (int i = 0; i < list->people.count; i++)
        et_paths_free(&list->people.items[i].files);
    free(list->people.items);
    *list = (et_labelled){0};
}
