/* The neural engine's detector: YuNet's input and outputs. */
#ifndef ET_FACE_YUNET_H
#define ET_FACE_YUNET_H

#include "base/picture.h"
#include "face/detection.h"
#include "face/net.h"

#define ET_YUNET_INPUT "input"

enum { ET_YUNET_GRAIN = 32 }; /* the input's sides are multiples of this */

/* Shows the net `region` at `width` by `height` pixels, and appends each face in it, once. */
int et_yunet_find(et_net *net, const et_picture *picture, et_box region, int width, int height,
                  et_detections *found);

#endif
