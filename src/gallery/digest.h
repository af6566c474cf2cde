/* Recognises a file that has been enrolled before, wherever it has moved since. */
#ifndef ET_GALLERY_DIGEST_H
#define ET_GALLERY_DIGEST_H

#include <eigentrack/common.h>

typedef struct et_digest {
    char text[48];
} et_digest;

/* The file's size, its CRC-32, and the face that was asked of it. Empty for a pipe, and for a file
 * that cannot be read. */
et_digest et_digest_file(const char *path, int face, const et_stop *stop);

#endif
