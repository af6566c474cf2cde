/* A queue that owns its packets. */
#ifndef ET_VIDEO_PACKETS_H
#define ET_VIDEO_PACKETS_H

#include "base/util.h"
#include "video/libav.h"

/* It starts zeroed. */
typedef struct et_packets {
    ET_ARRAY(AVPacket *) all;
    int first; /* those before it have left */
} et_packets;

/* Both move the packet's contents. Popping returns false when the queue is empty. */
int et_packets_push(et_packets *queue, AVPacket *packet);
bool et_packets_pop(et_packets *queue, AVPacket *packet);
void et_packets_clear(et_packets *queue);

#endif
