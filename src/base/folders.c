#include "base/folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool et_user_folder(char folder[PATH_MAX], const char *variable, const char *below_home)
{
    const char *chosen = getenv(variable), *home = getenv("HOME");
    if (chosen && *chosen == '/') /* the XDG specification voids a relative one */
        return snprintf(folder, PATH_MAX, "%s/eigentrack", chosen) < PATH_MAX;
    return home && *home &&
           snprintf(folder, PATH_MAX, "%s/%s/eigentrack", home, below_home) < PATH_MAX;
}

void et_make_parents(const char *path, mode_t mode)
{
    char parent[PATH_MAX];
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        (void)snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, mode);
    }
}
