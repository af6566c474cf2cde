/* Decides from the packets alone which frames need not be decoded, and remembers where they go.
 *
 * In decoding order a stream is a run of groups: an anchor, shown later than all before it, then
 * the frames that are shown between the previous anchor and this one. Only those are ever spared,
 * so the neighbours of a spared frame are known, and so is whether a cut may lie among them. */
#ifndef ET_VIDEO_SKIPPER_H
#define ET_VIDEO_SKIPPER_H

#include "video/libav.h"

enum { ET_SKIPPER_RECENT = 16, ET_SKIPPER_PENDING = 256 };

/* A frame that nothing refers to. It has a number whether it is decoded, skipped or lost, so
 * skipping never changes the numbers. */
typedef struct et_spare {
    int64_t pts;
    bool skipped;
} et_spare;

typedef struct et_skipper {
    bool active; /* the stream is of a kind in which one packet is certainly one frame */
    bool hevc;
    int length_size; /* of the prefix of each NAL unit; 0 for start codes */
    int top_layer;   /* the highest temporal layer that is declared or seen, from 1 */
    bool keyed;      /* a key frame has come */
    int64_t newest;  /* the anchor's timestamp */
    bool eventful;   /* the current group may hold a cut */
    int key_size, last_anchor_size;
    double anchor_size, spare_size;    /* running means, in bytes */
    double decoded[ET_SKIPPER_RECENT]; /* the times of the latest frames sent to the decoder */
    unsigned decoded_count;
    et_spare pending[ET_SKIPPER_PENDING]; /* by timestamp */
    int pending_count;
} et_skipper;

void et_skipper_start(et_skipper *skipper, const AVCodecParameters *codec);

/* Takes note of the next packet, and says whether to leave it out. `time` is in seconds, or NaN
 * for a frame that will not be delivered. */
bool et_skipper_skips(et_skipper *skipper, const AVPacket *packet, double time, bool may_skip);

/* Takes the first spare frame that is shown before the decoded frame at `pts`, if there is one. */
bool et_skipper_take_before(et_skipper *skipper, int64_t pts, et_spare *spare);

#endif
