/* Reads a corrected CSV file, and cuts its rows into tracks. */
#include "base/spool.h"
#include "pipeline/run_script.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int fd = memfd_create("corrections", 0);
    if (!et_write_all(fd, data, size))
        abort();
    const et_fd_path path = et_path_of(fd);
    et_script script;
    if (!et_script_read(&script, path.text, "a.mp4", NULL))
        for (int i = 1; i < script.tracks.count; i++)
            if (script.tracks.items[i - 1].face.track >= script.tracks.items[i].face.track)
                abort();
    et_script_free(&script);
    close(fd);
    return 0;
}
