#include "base/ring.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct et_ring {
    int slots;
    size_t item_size;
    void (*discard)(void *item);
    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t changed;
    int first, count;
    int64_t dropped;
    bool finished;
    _Alignas(max_align_t) unsigned char items[];
};

int et_ring_open(et_ring **ring, int slots, size_t item_size, void (*discard)(void *item))
{
    et_ring *r = *ring = malloc(sizeof *r + (size_t)slots * item_size);
    if (!r)
        return ET_ERR_MEMORY;
    *r = (et_ring){.slots = slots,
                   .item_size = item_size,
                   .discard = discard,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER};
    return ET_OK;
}

static void *slot(et_ring *ring, int index)
{
    return ring->items + (size_t)((ring->first + index) % ring->slots) * ring->item_size;
}

static void *take_oldest(et_ring *ring)
{
    void *item = slot(ring, 0);
    ring->first = (ring->first + 1) % ring->slots;
    ring->count--;
    return item;
}

void et_ring_close(et_ring **ring)
{
    et_ring *r = *ring;
    if (!r)
        return;
    while (r->count)
        r->discard(take_oldest(r));
    pthread_cond_destroy(&r->changed);
    pthread_mutex_destroy(&r->lock);
    free(r);
    *ring = NULL;
}

static int put(et_ring *ring, void *item, bool wait)
{
    pthread_mutex_lock(&ring->lock);
    while (wait && ring->count == ring->slots && !ring->finished)
        pthread_cond_wait(&ring->changed, &ring->lock);
    const bool finished = ring->finished;
    if (finished) {
        ring->discard(item);
    } else {
        if (ring->count == ring->slots) {
            ring->discard(take_oldest(ring));
            ring->dropped++;
        }
        memcpy(slot(ring, ring->count++), item, ring->item_size);
        pthread_cond_broadcast(&ring->changed);
    }
    pthread_mutex_unlock(&ring->lock);
    return finished ? ET_END : ET_OK;
}

int et_ring_put(et_ring *ring, void *item)
{
    return put(ring, item, true);
}

int et_ring_put_latest(et_ring *ring, void *item)
{
    return put(ring, item, false);
}

int et_ring_get(et_ring *ring, void *item)
{
    pthread_mutex_lock(&ring->lock);
    while (!ring->count && !ring->finished)
        pthread_cond_wait(&ring->changed, &ring->lock);
    const bool got = ring->count > 0;
    if (got)
        memcpy(item, take_oldest(ring), ring->item_size);
    /* A waiting producer is woken for half a ring of work, not for each slot. */
    if (ring->count <= ring->slots / 2)
        pthread_cond_broadcast(&ring->changed);
    pthread_mutex_unlock(&ring->lock);
    return got ? ET_OK : ET_END;
}

void et_ring_finish(et_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    ring->finished = true;
    pthread_cond_broadcast(&ring->changed);
    pthread_mutex_unlock(&ring->lock);
}

int64_t et_ring_dropped(et_ring *ring)
{
    pthread_mutex_lock(&ring->lock);
    const int64_t dropped = ring->dropped;
    pthread_mutex_unlock(&ring->lock);
    return dropped;
}
