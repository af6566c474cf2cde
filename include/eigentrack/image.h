/* Reads and writes photos. */
#ifndef EIGENTRACK_IMAGE_H
#define EIGENTRACK_IMAGE_H

#include <eigentrack/common.h>

/* Reads a photo, or the first frame of a video, upright and as ET_PIXELS_GREY, _RGB or _BGR.
 * The rows are packed, without padding. End the image with et_image_free. */
ET_API int et_image_read(et_image *image, const char *path, et_pixel_format format,
                         const et_log *log);

/* Only for an image from et_image_read. Accepts a zeroed one. */
ET_API void et_image_free(et_image *image);

typedef enum et_image_codec { ET_IMAGE_PNG, ET_IMAGE_JPEG } et_image_codec;

/* The bytes of a file that holds the image. The caller frees them with free(). */
ET_API int et_image_encode(const et_image *image, et_image_codec codec, uint8_t **bytes,
                           size_t *size);

/* Writes PNG or JPEG, as the extension says. The file appears, or is replaced, only when whole. */
ET_API int et_image_write(const et_image *image, const char *path, const et_log *log);

#endif
