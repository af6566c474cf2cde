/* Finds the photos and videos in folders as people keep them. */
#ifndef ET_BASE_FILES_H
#define ET_BASE_FILES_H

#include <eigentrack/common.h>

#include "base/util.h"

/* Owns its strings. It starts zeroed. */
typedef ET_ARRAY(char *) et_paths;

void et_paths_free(et_paths *paths);

bool et_is_folder(const char *path);

/* Appends `path` as it is, unless it is a folder: then every photo and video below it, by their
 * extensions, with "clip2" before "clip10". Each starts with `path`. Hidden files and what systems
 * leave behind are passed over, and links are followed. A folder that has nothing to offer, or a
 * part that cannot be read, is an error, after which the rest is still appended. */
int et_paths_add(et_paths *paths, const char *path, const et_log *log);

#endif
