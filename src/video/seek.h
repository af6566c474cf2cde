/* Reaches a start time without decoding, and without losing count of the frames. */
#ifndef ET_VIDEO_SEEK_H
#define ET_VIDEO_SEEK_H

#include "video/demuxer.h"

/* Leaves a demuxer that was just opened at the last key frame before its settings' `start`, or
 * as near to it as packets can be counted as frames for certain. Gives that key frame's number and
 * timestamp, which is INT64_MIN if it has not moved. */
int et_seek(et_demuxer *demuxer, int64_t *number, int64_t *pts);

#endif
