#include "face/detection.h"

void et_detection_blend(et_detection *face, const et_detection *other, float t)
{
    face->box = et_box_between(face->box, other->box, t);
    for (int i = 0; i < ET_LANDMARKS; i++) {
        face->landmarks[i].x += t * (other->landmarks[i].x - face->landmarks[i].x);
        face->landmarks[i].y += t * (other->landmarks[i].y - face->landmarks[i].y);
    }
}
