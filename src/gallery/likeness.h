/* A likeness is what the matcher knows of one person: the signatures of their crops, as bytes.
 *
 * A small face is not a sharp one plus noise: the features move with the blur. So there is one
 * signature for each range of sizes, made from crops that were shrunk to suit it. */
#ifndef ET_GALLERY_LIKENESS_H
#define ET_GALLERY_LIKENESS_H

#include "gallery/signature.h"

/* The most crops that a person keeps. */
enum { ET_PERSON_CROPS = 24 };

typedef enum et_grade { ET_SHARP, ET_SOFT, ET_SMALL, ET_TINY, ET_GRADES } et_grade;

/* It holds under the describer's recipe. The caller frees *bytes. */
int et_likeness_make(et_describer *describer, const et_crop *crops, int count, void **bytes,
                     size_t *size);

/* How many grades a likeness has under these features, the first of et_grade. */
int et_likeness_grades(const et_features *features);

/* The caller frees the signatures, also after a failure. */
int et_likeness_read(et_signature *grades[ET_GRADES], const void *bytes, size_t size,
                     const et_features *features);

/* The grade to compare a track with. */
et_grade et_likeness_grade(const et_features *features, const et_signature *track);

#endif
