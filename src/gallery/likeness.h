/* A likeness is what the matcher knows of one person: the subspaces of their crops, as bytes. */
#ifndef ET_GALLERY_LIKENESS_H
#define ET_GALLERY_LIKENESS_H

#include "face/describer.h"

/* The most crops that a person keeps. */
enum { ET_PERSON_CROPS = 24 };

/* It holds under the describer's recipe. The caller frees *bytes. */
int et_likeness_make(et_describer *describer, const et_crop *crops, int count, void **bytes,
                     size_t *size);

#endif
