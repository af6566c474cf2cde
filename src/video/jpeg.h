/* Encodes many small pictures, keeping the encoder open from one to the next. */
#ifndef ET_VIDEO_JPEG_H
#define ET_VIDEO_JPEG_H

#include <eigentrack/common.h>

/* It belongs to one thread at a time. */
typedef struct et_jpeg_encoder et_jpeg_encoder;

int et_jpeg_open(et_jpeg_encoder **encoder);
void et_jpeg_close(et_jpeg_encoder **encoder);

/* The bytes are valid until the next call. Quickest when size and format stay the same. */
int et_jpeg_encode(et_jpeg_encoder *encoder, const et_image *image, const uint8_t **bytes,
                   size_t *size);

#endif
