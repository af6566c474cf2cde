/* Writes a file that appears whole or not at all. */
#ifndef EIGENTRACK_SAVE_H
#define EIGENTRACK_SAVE_H

#include <eigentrack/common.h>

/* Fails with ET_ERR_EXISTS if the path is taken, unless told to overwrite. */
ET_API int et_save(const char *path, const void *bytes, size_t size, bool overwrite,
                   const et_log *log);

#endif
