#include "video/packets.h"

int et_packets_push(et_packets *queue, AVPacket *packet)
{
    AVPacket *kept = av_packet_alloc();
    if (!kept || !ET_APPEND(&queue->all, kept)) {
        av_packet_free(&kept);
        av_packet_unref(packet);
        return ET_ERR_MEMORY;
    }
    av_packet_move_ref(kept, packet);
    return ET_OK;
}

bool et_packets_pop(et_packets *queue, AVPacket *packet)
{
    if (!queue->all.count)
        return false;
    av_packet_move_ref(packet, queue->all.items[queue->first]);
    av_packet_free(&queue->all.items[queue->first++]);
    if (queue->first == queue->all.count)
        queue->first = queue->all.count = 0;
    return true;
}

void et_packets_clear(et_packets *queue)
{
    for (int i = queue->first; i < queue->all.count; i++)
        av_packet_free(&queue->all.items[i]);
    free(queue->all.items);
    *queue = (et_packets){0};
}
