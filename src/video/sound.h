/* Carries one audio track into an output: as it is if the container takes it, else re-encoded.
 * Functions return FFmpeg's error codes. */
#ifndef ET_VIDEO_SOUND_H
#define ET_VIDEO_SOUND_H

#include "video/container.h"

typedef struct et_sound et_sound;

/* Adds the track's stream to the muxer, unless it returns AVERROR_DECODER_NOT_FOUND for a track
 * that cannot be carried. Close the sound after a failure too. */
int et_sound_open(et_sound **sound, const AVStream *source, AVFormatContext *muxer,
                  const et_container *container);
void et_sound_close(et_sound **sound);

/* `zero` is the source's timestamp, in seconds, of the output's start. */
int et_sound_send(et_sound *sound, AVPacket *packet, double zero);
int et_sound_finish(et_sound *sound);

#endif
