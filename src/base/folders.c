#include "base/folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool et_user_folder(char folder[PATH_MAX], const char *variable, const char *below_home)
{
    const char *chosen = getenv(variable), *home = getenv("HOME");
    const bool is_chosen = chosen && *chosen == '/'; /* XDG's rules void a relative one */
    const char *base = is_chosen ? chosen : home;
    if (!base || !*base)
        return false;
    const char *slash = base[strlen(base) - 1] == '/' ? "" : "/";
    return snprintf(folder, PATH_MAX, "%s%s%seigentrack", base, slash,
                    is_chosen ? "" : below_home) < PATH_MAX;
}

void et_make_parents(const char *path, mode_t mode)
{
    char parent[PATH_MAX];
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        (void)snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, mode);
    }
}
