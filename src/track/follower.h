/* The first half of a stream: turns frames into scenes, which say where the faces are.
 *
 * It looks at about fifteen frames a second, and at both sides of each cut; the frames between get
 * their boxes by interpolation. What it does depends on the frames alone. */
#ifndef ET_TRACK_FOLLOWER_H
#define ET_TRACK_FOLLOWER_H

#include <eigentrack/stream.h>

#include "track/parts.h"
#include "track/timeline.h"

typedef struct et_follower et_follower;

/* `source` names the input in messages, and must outlive the follower. `precise` takes extra care
 * over each crop. */
int et_follower_open(et_follower **follower, const et_parts *parts, const char *source,
                     const et_stream_settings *settings, bool precise);
void et_follower_close(et_follower **follower);

/* Takes the frame's picture, even if it fails. */
int et_follower_send(et_follower *follower, const et_frame *frame);
int et_follower_flush(et_follower *follower);

/* Hands over the next scene that can change no more. */
bool et_follower_receive(et_follower *follower, et_scene *scene);

#endif
