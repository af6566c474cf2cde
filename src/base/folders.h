/* The folders in which we keep things for the user. */
#ifndef ET_BASE_FOLDERS_H
#define ET_BASE_FOLDERS_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* Ours within the folder that an XDG variable names, or else within that variable's default below
 * $HOME, given with a closing slash. False where there is neither. */
bool et_user_folder(char folder[PATH_MAX], const char *variable, const char *below_home);

/* Makes the folders above `path` where it can. A failure shows when the path is used. */
void et_make_parents(const char *path, mode_t mode);

#endif
