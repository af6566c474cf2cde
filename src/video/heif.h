/* HEIC and AVIF photos, through libheif, which joins their tiles and turns them upright. */
#ifndef ET_VIDEO_HEIF_H
#define ET_VIDEO_HEIF_H

#include "video/port.h"

bool et_heif_recognise(const et_port *port);

/* Decodes the primary image into an empty frame. */
int et_heif_decode(const et_port *port, AVFrame *frame, const char *name, const et_log *log);

#endif
