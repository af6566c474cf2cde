#include "face/net_cache.h"

#include "base/atomic.h"
#include "base/checksum.h"
#include "base/folders.h"
#include "base/spool.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void et_net_cache_open(et_net_cache *cache, const char *name, const char *origin)
{
    *cache = (et_net_cache){.origin = et_checksum(0, origin, strlen(origin))};
    char folder[PATH_MAX];
    if (!et_user_folder(folder, "XDG_CACHE_HOME", ".cache/") ||
        snprintf(cache->path, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
        *cache->path = '\0';
}

void et_net_cache_close(et_net_cache *cache)
{
    if (cache->bytes)
        munmap((void *)cache->bytes, cache->size + sizeof(uint32_t));
    cache->bytes = NULL;
}

/* The whole file, or NULL. */
static char *map(int fd, size_t *size)
{
    const off_t end = lseek(fd, 0, SEEK_END);
    if (end <= (off_t)sizeof(uint32_t))
        return NULL;
    *size = (size_t)end;
    char *bytes = mmap(NULL, *size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fd, 0);
    return bytes == MAP_FAILED ? NULL : bytes;
}

bool et_net_cache_load(et_net_cache *cache)
{
    if (cache->bytes)
        return true;
    const int fd = open(cache->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    size_t size = 0;
    cache->bytes = map(fd, &size);
    close(fd);
    if (!cache->bytes)
        return false;
    cache->size = size - sizeof(uint32_t);
    const uint32_t sum = et_checksum(cache->origin, cache->bytes, cache->size);
    if (memcmp(&sum, cache->bytes + cache->size, sizeof sum) != 0)
        et_net_cache_close(cache);
    return cache->bytes;
}

static bool append_checksum(const et_net_cache *cache, int fd)
{
    size_t size = 0;
    char *bytes = map(fd, &size);
    if (!bytes)
        return false;
    const uint32_t sum = et_checksum(cache->origin, bytes, size);
    munmap(bytes, size);
    return pwrite(fd, &sum, sizeof sum, (off_t)size) == sizeof sum;
}

/* The file is replaced and never rewritten, so a process that has it mapped is not disturbed. */
void et_net_cache_save(const et_net_cache *cache, bool (*write_net)(void *net, const char *path),
                       void *net)
{
    if (!*cache->path)
        return;
    et_make_parents(cache->path, 0700);
    et_atomic file;
    if (!et_atomic_open(&file, cache->path, 0600, true, NULL) &&
        write_net(net, et_path_of(file.fd).text) && append_checksum(cache, file.fd))
        (void)et_atomic_publish(&file);
    et_atomic_close(&file);
}
