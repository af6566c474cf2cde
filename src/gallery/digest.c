#include "gallery/digest.h"

#include "base/log.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

et_digest et_digest_file(const char *path, int face, const et_stop *stop)
{
    et_digest digest = {""};
    struct stat facts;
    if (!strcmp(path, "-") || stat(path, &facts) || !S_ISREG(facts.st_mode))
        return digest;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return digest;
    uint8_t block[1 << 16];
    unsigned long sum = 0;
    while (!feof(file) && !ferror(file) && !et_stop_requested(stop))
        sum = crc32_z(sum, block, fread(block, 1, sizeof block, file));
    if (feof(file))
        (void)snprintf(digest.text, sizeof digest.text, "%lld %08lx %d", (long long)facts.st_size,
                       sum, face);
    (void)fclose(file);
    return digest;
}
