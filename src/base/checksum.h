/* CRC-32, which tells damage and change. It does not resist forgery. */
#ifndef ET_BASE_CHECKSUM_H
#define ET_BASE_CHECKSUM_H

#include <eigentrack/common.h>

/* Goes on from `so_far`, which is 0 at the start. */
uint32_t et_checksum(uint32_t so_far, const void *bytes, size_t size);

/* False, with errno, if the file cannot be read; false too if it was stopped.
 */
bool et_checksum_file(const char *path, const et_stop *stop, uint32_t *sum);

#endif
