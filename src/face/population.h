/* The mean SFace embedding of many people, which is what all faces have in common. It differs
 * between sharp faces and small ones. `make calibration` recomputes both: see docs/accuracy.md. */
#ifndef ET_FACE_POPULATION_H
#define ET_FACE_POPULATION_H

#include "face/sface.h"

extern const float et_population_sharp[ET_SFACE_DIMENSION];
extern const float et_population_small[ET_SFACE_DIMENSION];

#endif
