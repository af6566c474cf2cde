/* Paints over faces. */
#ifndef ET_OUTPUT_COVER_H
#define ET_OUTPUT_COVER_H

#include <eigentrack/run.h>

#include "video/writer.h"

/* Replaces every pixel of the box, and of a margin for hair and ears, in all planes. Nothing of
 * them remains but a few averages. */
void et_cover_face(et_canvas *canvas, et_box face, et_cover cover);

#endif
