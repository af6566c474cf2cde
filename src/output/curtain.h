/* Decides what a redaction hides in each frame, and hides it. */
#ifndef ET_OUTPUT_CURTAIN_H
#define ET_OUTPUT_CURTAIN_H

#include "output/sink.h"
#include "track/results_frames.h"
#include "video/writer.h"

/* Whether a redaction hides the face whatever it is called: a box that is a guess or, where only
 * some people are to be hidden, a stranger who might be one of them. */
bool et_is_unsure(const et_sink *sink, const et_face *face);

/* A face that is to be hidden, in one frame. */
typedef struct et_sighting {
    int64_t track;
    double time;
    et_box box;
} et_sighting;

/* Starts zeroed but for the sink and the replay's start. */
typedef struct et_curtain {
    const et_sink *sink;
    et_replay replay;
    ET_ARRAY(et_sighting) near; /* in time to the frame that is being drawn */
    ET_ARRAY(double) cuts;      /* the times of those that are as near */
    int64_t last_frame;         /* that was read */
    double last_time;
    bool ended;
} et_curtain;

/* Takes frames in order. One that was not analysed is hidden altogether. */
int et_curtain_draw(et_curtain *curtain, et_canvas *canvas);
void et_curtain_free(et_curtain *curtain);

#endif
