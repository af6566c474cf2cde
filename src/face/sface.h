/* The neural engine's features: SFace's input and output. */
#ifndef ET_FACE_SFACE_H
#define ET_FACE_SFACE_H

#include <eigentrack/context.h>

#include "face/net.h"

enum { ET_SFACE_DIMENSION = 128 };

int et_sface_open(et_net **net, const et_settings *settings);

/* Writes the crop's embedding, of unit length. */
int et_sface_embed(et_net *net, const et_crop *crop, float view[ET_SFACE_DIMENSION]);

/* The same, centred on the population first. */
int et_sface_view(et_net *net, const et_crop *crop, float view[ET_SFACE_DIMENSION]);

#endif
