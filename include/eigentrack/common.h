/* What every part of the library shares: status codes, logging, boxes, images and limits. */
#ifndef EIGENTRACK_COMMON_H
#define EIGENTRACK_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ET_API extern "C" __attribute__((visibility("default")))
#else
#define ET_API __attribute__((visibility("default")))
#endif

#define ET_VERSION "0.1.0"

/* Functions return ET_OK or one of these. One that was given an et_log, itself or through its
 * handle, has logged one line with the cause of any ET_ERR_ code but ET_ERR_MEMORY.
 * Destructors clear the caller's pointer and accept an empty one. */
enum et_status {
    ET_OK = 0,
    ET_END = -1,           /* nothing more will come; not a failure */
    ET_AGAIN = -2,         /* nothing yet; not a failure */
    ET_ERR_MEMORY = -3,    /* an allocation failed */
    ET_ERR_ARGUMENT = -4,  /* the caller asked for something that makes no sense */
    ET_ERR_IO = -5,        /* reading or writing failed */
    ET_ERR_FORMAT = -6,    /* a file is not of the kind, or the version, that was expected */
    ET_ERR_DAMAGED = -7,   /* an input could be read only in part */
    ET_ERR_LIMIT = -8,     /* one of the ET_MAX_ limits was passed */
    ET_ERR_NOT_FOUND = -9, /* no such file, person or face */
    ET_ERR_EXISTS = -10,   /* a file or a name is taken */
    ET_ERR_MODELS = -11,   /* the nets are missing or unusable */
    ET_ERR_STOPPED = -12,  /* the caller's et_stop asked for it */
};

enum {
    ET_MAX_PIXELS = 1 << 28, /* in one picture */
    ET_MAX_FACES = 1024,     /* in one frame */
    ET_MAX_PEOPLE = 100000,  /* in one gallery */
    ET_MAX_NAME = 255,       /* bytes of UTF-8 in a name */
};

typedef enum et_engine {
    ET_ENGINE_DEFAULT, /* the one that the gallery was made with; neural without a gallery */
    ET_ENGINE_NEURAL,
    ET_ENGINE_CLASSIC,
} et_engine;

typedef enum et_log_level { ET_LOG_ERROR, ET_LOG_WARNING, ET_LOG_INFO, ET_LOG_DEBUG } et_log_level;

/* The library never prints. `write` gets one line without its newline, from any thread.
 * A zeroed et_log is silent. */
typedef struct et_log {
    void (*write)(void *opaque, et_log_level level, const char *message);
    void *opaque;
} et_log;

/* Strings that the caller owns. */
typedef struct et_strings {
    const char *const *items;
    int count;
} et_strings;

/* Polled from any thread during long work, which winds up soon after `requested` returns true.
 * A zeroed et_stop never stops. */
typedef struct et_stop {
    bool (*requested)(void *opaque);
    void *opaque;
} et_stop;

/* In pixels of the upright picture, from its top left corner. */
typedef struct et_box {
    float x, y, w, h;
} et_box;

typedef enum et_pixel_format {
    ET_PIXELS_GREY,   /* one plane, 0 to 255 */
    ET_PIXELS_RGB,    /* one plane, three bytes a pixel */
    ET_PIXELS_BGR,    /* one plane, three bytes a pixel */
    ET_PIXELS_YUV420, /* three planes, limited range */
    ET_PIXELS_NV12,   /* luma, then interleaved chroma, limited range */
} et_pixel_format;

/* A view of pixels that someone else owns. */
typedef struct et_image {
    et_pixel_format format;
    int width, height;
    const uint8_t *data[3];
    int stride[3]; /* bytes from one row to the next */
} et_image;

enum { ET_CROP_SIDE = 64, ET_CROP_PIXELS = ET_CROP_SIDE * ET_CROP_SIDE };

/* One aligned grey face. */
typedef struct et_crop {
    uint8_t pixels[ET_CROP_PIXELS];
    float face_width; /* in pixels of the picture that it was cut from */
    float quality;    /* 0 to 1: large, frontal and clearly a face */
} et_crop;

/* The version of the library that is running, as in ET_VERSION. */
ET_API const char *et_version(void);

/* A static description of an et_status. */
ET_API const char *et_status_text(int status);

/* "neural" or "classic". */
ET_API const char *et_engine_name(et_engine engine);

#endif
