#include "gallery/digest.h"

#include "base/checksum.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

et_digest et_digest_file(const char *path, int face, const et_stop *stop)
{
    et_digest digest = {""};
    struct stat facts;
    uint32_t sum;
    if (strcmp(path, "-") != 0 && !stat(path, &facts) && S_ISREG(facts.st_mode) &&
        et_checksum_file(path, stop, &sum))
        (void)snprintf(digest.text, sizeof digest.text, "%lld %08x %d", (long long)facts.st_size,
                       sum, face);
    return digest;
}
