/* MOTChallenge results, in which frames and pixels count from 1. The ids are our tracks. */
#include "output/formats.h"

#include <inttypes.h>

static void put_frame(et_sink *sink, const char *source, const et_answer *answer)
{
    (void)source;
    for (int i = 0; i < answer->face_count; i++) {
        const et_face *face = &answer->faces[i];
        fprintf(sink->stream, "%" PRId64 ",%" PRId64 ",%.1f,%.1f,%.1f,%.1f,%.2f,-1,-1,-1\n",
                answer->frame + 1, face->track, face->box.x + 1, face->box.y + 1, face->box.w,
                face->box.h, face->confidence);
    }
}

const et_format et_format_mot = {"mot", ".txt .mot", ET_ONE_SOURCE, .frame = put_frame};
