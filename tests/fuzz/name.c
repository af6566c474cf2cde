/* A name that is accepted is one line, within the limit, and is its own normal form. */
#include <eigentrack/gallery.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *typed = strndup((const char *)data, size);
    char once[ET_MAX_NAME + 1], twice[ET_MAX_NAME + 1];
    if (typed && !et_name_normalise(once, typed, NULL) &&
        (et_name_normalise(twice, once, NULL) || strcmp(once, twice) != 0 || strpbrk(once, "\r\n")))
        abort();
    free(typed);
    return 0;
}
