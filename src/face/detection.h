/* What a detector reports. */
#ifndef ET_FACE_DETECTION_H
#define ET_FACE_DETECTION_H

#include "base/box.h"
#include "base/util.h"

enum { ET_LEFT_EYE, ET_RIGHT_EYE, ET_NOSE, ET_LEFT_MOUTH, ET_RIGHT_MOUTH, ET_LANDMARKS };

typedef struct et_detection {
    et_box box;
    et_point landmarks[ET_LANDMARKS]; /* left and right as in the picture */
    float score;                      /* 0 to 1; 0.6 or more is very likely a face */
} et_detection;

typedef ET_ARRAY(et_detection) et_detections;

/* Moves the box and landmarks of `face` the share `t` of the way to those of `other`. */
void et_detection_blend(et_detection *face, const et_detection *other, float t);

#endif
