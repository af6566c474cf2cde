/* How a face is marked, in ASS: the same lines go into a subtitle file and, through libass, into
 * annotated video. */
#ifndef ET_OUTPUT_CAPTION_H
#define ET_OUTPUT_CAPTION_H

#include <eigentrack/stream.h>

#include <stdio.h>

/* The picture that is captioned, in square pixels, and the sizes that suit it. */
typedef struct et_stage {
    float width, height, aspect;
    float font, line;
} et_stage;

et_stage et_stage_for(int width, int height, float aspect);

/* Everything that comes before the events. */
void et_caption_header(FILE *out, const et_stage *stage);

/* A box and a name, shown from `start` to `end`, in seconds. */
void et_caption_face(FILE *out, const et_stage *stage, const et_face *face, double start,
                     double end);

#endif
