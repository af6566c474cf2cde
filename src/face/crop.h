/* Cuts aligned faces out of pictures. */
#ifndef ET_FACE_CROP_H
#define ET_FACE_CROP_H

#include "base/picture.h"
#include "base/resample.h"
#include "face/detection.h"

#define ET_LEAST_QUALITY 0.01f

/* How much a crop of this face would tell, from that to 1. */
float et_face_quality(const et_picture *picture, const et_detection *face);

/* 0 for a face that is wide enough to fill a crop with detail, up to 1 from ET_SMALL_FACE down. */
#define ET_SMALL_FACE 18.0f
float et_smallness(float face_width);

int et_crop_cut(et_crop *crop, const et_picture *picture, const et_detection *face);

/* The crop as it would look had its face been only `face_width` pixels wide. */
int et_crop_shrink(et_crop *small, const et_crop *crop, float face_width);

void et_crop_mirror(et_crop *mirror, const et_crop *crop);

/* Enlarges a crop to the size that SFace takes, with a cubic filter. */
enum { ET_ENLARGED_SIDE = 112 };
void et_crop_enlarge(float out[ET_ENLARGED_SIDE * ET_ENLARGED_SIDE], const et_crop *crop);

#endif
