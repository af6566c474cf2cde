/* A bounded queue between two threads. Items move in and out by value. */
#ifndef ET_BASE_RING_H
#define ET_BASE_RING_H

#include <eigentrack/common.h>

typedef struct et_ring et_ring;

/* `discard` disposes of each item that is dropped, or left over at the end. */
int et_ring_open(et_ring **ring, int slots, size_t item_size, void (*discard)(void *item));
void et_ring_close(et_ring **ring);

/* Waits for room and takes the item. After et_ring_finish it discards it and returns ET_END. */
int et_ring_put(et_ring *ring, void *item);

/* Like et_ring_put, but never waits: a full ring drops its oldest item. */
int et_ring_put_latest(et_ring *ring, void *item);

/* Waits for an item. Returns ET_END once the ring is finished and empty. */
int et_ring_get(et_ring *ring, void *item);

/* Either end may say that it is done, which wakes the other. */
void et_ring_finish(et_ring *ring);

/* How many items et_ring_put_latest has dropped. */
int64_t et_ring_dropped(et_ring *ring);

#endif
