#include "base/checksum.h"

#include "base/log.h"

#include <stdio.h>
#include <zlib.h>

uint32_t et_checksum(uint32_t so_far, const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(so_far, bytes, size);
}

bool et_checksum_file(const char *path, const et_stop *stop, uint32_t *sum)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    uint8_t block[1 << 16];
    *sum = 0;
    while (!feof(file) && !ferror(file) && !et_stop_requested(stop))
        *sum = et_checksum(*sum, block, fread(block, 1, sizeof block, file));
    const bool whole = feof(file);
    (void)fclose(file);
    return whole;
}
