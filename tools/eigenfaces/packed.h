/* A compressed picture is an ordinary PNG file of the small picture. Its filter is JSON in a text
 * chunk with the keyword "eigenfaces". */
#ifndef EIGENFACES_PACKED_H
#define EIGENFACES_PACKED_H

#include "filter.h"

/* The caller frees the bytes. */
uint8_t *packed_write(picture small, filter f, size_t *size);

/* Checks every chunk of a file and gives its filter. Returns NULL, or what is wrong with it. */
const char *packed_read(const uint8_t *bytes, size_t size, filter *out);

#endif
