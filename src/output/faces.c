#include "output/faces.h"

#include "base/atomic.h"
#include "base/log.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_PORTRAITS = 6 };

static int fail(const char *path, const et_log *log)
{
    return et_fail(log, ET_ERR_IO, "%s: cannot write: %s", path, strerror(errno));
}

static int spare(const char *folder, const et_paths *inputs, const et_log *log)
{
    char outer[PATH_MAX], inner[PATH_MAX];
    const size_t length = realpath(folder, outer) ? strlen(outer) : 0;
    for (int i = 0; length && i < inputs->count; i++)
        if (realpath(inputs->items[i], inner) && !strncmp(inner, outer, length) &&
            inner[length] == '/' && strstr(inner + length, "/face-"))
            return et_fail(log, ET_ERR_EXISTS, "%s: is an input, which is never overwritten",
                           inputs->items[i]);
    return ET_OK;
}

int et_faces_check(const char *folder, bool overwrite, const et_paths *inputs, const et_log *log)
{
    DIR *entries = opendir(folder);
    if (!entries) {
        char parent[PATH_MAX];
        const bool missing = errno == ENOENT && *folder;
        (void)snprintf(parent, sizeof parent, "%s", folder);
        return missing && !access(dirname(parent), W_OK) ? ET_OK : fail(folder, log);
    }
    bool empty = true;
    for (const struct dirent *entry; empty && (entry = readdir(entries));)
        empty = entry->d_name[0] == '.';
    closedir(entries);
    if (!empty && !overwrite)
        return et_fail(log, ET_ERR_EXISTS, "%s: is not empty; --force writes into it", folder);
    return access(folder, W_OK) ? fail(folder, log) : spare(folder, inputs, log);
}

static int make_folder(const char *path, const et_log *log)
{
    return mkdir(path, S_IRWXU) && errno != EEXIST ? fail(path, log) : ET_OK;
}

/* A slash, or a dot at the start, is written as in a URL, so that a name is one visible folder. */
static void name_folder(char leaf[NAME_MAX + 1], const char *person)
{
    int length = 0;
    for (const char *c = person; *c && length < NAME_MAX; c++) {
        const bool plain = *c != '/' && (*c != '.' || c > person);
        length += snprintf(leaf + length, (size_t)(NAME_MAX + 1 - length), plain ? "%c" : "%%%02X",
                           (unsigned char)*c);
    }
}

/* Takes the best view of each of the person's best tracks, then the second best, and so on. */
static int save_person(const char *folder, et_cast *cast, const et_role *roles, int count)
{
    char leaf[NAME_MAX + 1] = "", path[PATH_MAX + 32];
    name_folder(leaf, roles->member->person);
    (void)snprintf(path, PATH_MAX, "%s/%s", folder, leaf);
    int status = make_folder(path, cast->log), saved = 0;
    char *file = path + strlen(path);
    et_bytes jpeg = {0};
    for (int i = 0; !status && i < count * MOST_PORTRAITS && saved < MOST_PORTRAITS; i++) {
        status = et_cast_portrait(cast, &roles[i % count], i / count, &jpeg);
        if (!status && jpeg.count) {
            (void)sprintf(file, "/face-%d.jpg", ++saved);
            status = et_atomic_save(path, jpeg.items, (size_t)jpeg.count, S_IRUSR | S_IWUSR, true,
                                    cast->log);
        }
    }
    while (!status && saved < MOST_PORTRAITS) { /* an earlier run's may be of someone else */
        (void)sprintf(file, "/face-%d.jpg", ++saved);
        unlink(path);
    }
    free(jpeg.items);
    return status;
}

static int by_person_and_quality(const void *a, const void *b)
{
    const et_role *x = a, *y = b;
    if (x->member != y->member)
        return ET_COMPARE(x->member->index, y->member->index);
    if (x->quality != y->quality)
        return ET_COMPARE(y->quality, x->quality);
    return x->reel != y->reel ? ET_COMPARE(x->reel, y->reel) : ET_COMPARE(x->track, y->track);
}

int et_faces_save(const char *folder, et_cast *cast)
{
    const int count = cast->roles.count;
    int status = make_folder(folder, cast->log);
    if (status || !count)
        return status;
    et_role *roles = calloc((size_t)count, sizeof *roles);
    if (!roles)
        return ET_ERR_MEMORY;
    memcpy(roles, cast->roles.items, (size_t)count * sizeof *roles);
    qsort(roles, (size_t)count, sizeof *roles, by_person_and_quality);
    for (int first = 0, i = 1; !status && i <= count; i++)
        if (i == count || roles[i].member != roles[first].member) {
            status = save_person(folder, cast, roles + first, ET_MIN(i - first, MOST_PORTRAITS));
            first = i;
        }
    free(roles);
    return status;
}
