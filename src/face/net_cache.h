/* Keeps a compiled net in the user's cache folder, since loading one is five times as fast as
 * compiling it. Nothing here is an error: without the cache, the net is compiled each time.
 *
 * OpenVINO would run damaged weights, or another net's, without a word. So the file ends in a
 * checksum of its bytes and of all that they were made from. */
#ifndef ET_FACE_NET_CACHE_H
#define ET_FACE_NET_CACHE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct et_net_cache {
    char path[PATH_MAX]; /* empty where the user has no cache folder */
    uint32_t origin;
    const char *bytes; /* NULL until loaded; then valid until the cache is closed */
    size_t size;
} et_net_cache;

/* `origin` names everything that the compiled net depends on. A file of another origin is not
 * loaded, and the next save replaces it. */
void et_net_cache_open(et_net_cache *cache, const char *name, const char *origin);

/* Accepts a zeroed cache. */
void et_net_cache_close(et_net_cache *cache);

bool et_net_cache_load(et_net_cache *cache);

/* `write_net` writes the net to the path that it is given. */
void et_net_cache_save(const et_net_cache *cache, bool (*write_net)(void *net, const char *path),
                       void *net);

#endif
