/* High dynamic range. Read as it is, a picture with the PQ curve is flat and pale, and faces in it
 * are harder to tell apart. HLG was designed to pass for ordinary video, and is left alone. */
#ifndef ET_BASE_TONE_H
#define ET_BASE_TONE_H

#include "base/resample.h"

/* Brings values that were read from a plane of a PQ picture near to those of ordinary video. */
void et_tone_map(et_raster values, int plane, bool full_range);

#endif
