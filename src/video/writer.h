/* Writes video and photos, letting the caller paint on each upright frame first. */
#ifndef ET_VIDEO_WRITER_H
#define ET_VIDEO_WRITER_H

#include "video/reader.h"

/* One upright frame of planar 8-bit YUV to paint on. Its number, time, size and aspect are those
 * that a reader gives the frame, so the size may change from one frame to the next. */
typedef struct et_canvas {
    int64_t number;
    double time;
    int width, height;
    float aspect;
    uint8_t *planes[3]; /* Y, Cb, Cr */
    int strides[3];
    int chroma_shift; /* 1 for 4:2:0, whose odd sizes round up; 0 for 4:4:4 */
    bool full_range;
    float kr, kb; /* the weights of red and blue in Y */
    float white;  /* the share of the range at which paper white lies: less than 1 in HDR */
} et_canvas;

typedef struct et_writer_settings {
    const char *path;   /* created or emptied; "-" is standard output */
    int fd;             /* if above 0, written in place of `path` and left open */
    const char *name;   /* what messages call the output; NULL for `path` */
    const char *format; /* an extension without its dot; NULL for that of the name */
    int threads;        /* for encoding; 0 leaves it to the encoder */
    /* Called on the caller's thread, in order. May be NULL. An error ends the writing with it. */
    int (*paint)(void *opaque, et_canvas *canvas);
    void *opaque;
    et_stop stop; /* gives up on a pipe that nobody drains */
    et_log log;
} et_writer_settings;

typedef enum et_medium { ET_MEDIUM_NONE, ET_MEDIUM_VIDEO, ET_MEDIUM_PHOTO } et_medium;

/* What we write under an extension, given without its dot and in any case. */
et_medium et_writer_medium(const char *format);

/* Decodes the input again, from `start` to `end`, and writes every frame. Timestamps, aspect,
 * colour tags and all audio tracks are kept; other streams and the input's tags are dropped.
 * A photo format takes an input of one frame. The file is whole and playable after ET_OK,
 * ET_ERR_DAMAGED (which is not logged again) and ET_ERR_STOPPED. */
int et_rewrite(const et_reader_settings *input, const et_writer_settings *output);

/* Writes frames as they come, without delay and without sound. */
typedef struct et_writer et_writer;

/* The settings' strings must outlive the writer. `rate` is the nominal frames a second. */
int et_writer_open(et_writer **writer, const et_writer_settings *settings, double rate);
void et_writer_close(et_writer **writer);

/* Paints on a copy of a reader's frame and writes it. Returns ET_END if a pipe was closed. */
int et_writer_send(et_writer *writer, const et_frame *frame);

/* Completes the file. */
int et_writer_finish(et_writer *writer);

#endif
