/* A tile of a video call or of a split screen may be cut or dissolved while the picture as a whole
 * is not. So each trail watches the part of the thumbnail that lies around its face. */
#ifndef ET_TRACK_SURROUNDINGS_H
#define ET_TRACK_SURROUNDINGS_H

#include "track/trail.h"

/* Whether they change far more on the way to a step than they usually do. */
bool et_surroundings_jump(et_trail *trail, const et_thumbnail *from, const et_step *to);

/* Learns what is usual from the past, for a trail that will be followed back from `step`. */
void et_surroundings_recall(et_trail *trail, const et_step *step, const et_steps *past);

/* While they dissolve, the trail's latest marks vouch for nobody, and it owes a doubt. */
void et_surroundings_watch(et_trail *trail, et_ground *ground, const et_cut_finder *cuts);

#endif
