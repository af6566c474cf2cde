#include "face/detection.h"

#include <stdlib.h>

static int better_first(const void *a, const void *b)
{
    return ET_COMPARE(((const et_detection *)b)->score, ((const et_detection *)a)->score);
}

void et_detections_sort(et_detection *faces, int count)
{
    if (count > 1)
        qsort(faces, (size_t)count, sizeof *faces, better_first);
}

void et_detection_blend(et_detection *face, const et_detection *other, float t)
{
    face->box = et_box_between(face->box, other->box, t);
    for (int i = 0; i < ET_LANDMARKS; i++) {
        face->landmarks[i].x += t * (other->landmarks[i].x - face->landmarks[i].x);
        face->landmarks[i].y += t * (other->landmarks[i].y - face->landmarks[i].y);
    }
}
