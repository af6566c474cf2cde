/* Draws boxes and names on frames. */
#ifndef ET_OUTPUT_ANNOTATE_H
#define ET_OUTPUT_ANNOTATE_H

#include <eigentrack/stream.h>

#include "video/writer.h"

/* It belongs to one thread at a time. */
typedef struct et_annotator et_annotator;

int et_annotator_open(et_annotator **annotator, const et_log *log);
void et_annotator_close(et_annotator **annotator);

int et_annotator_draw(et_annotator *annotator, et_canvas *canvas, const et_answer *answer);

#endif
