/* A stream finds, follows and names the faces of one source. Send it frames, receive an answer
 * for each, in order, and flush it at the end. It belongs to one thread at a time. */
#ifndef EIGENTRACK_STREAM_H
#define EIGENTRACK_STREAM_H

#include <eigentrack/context.h>

typedef struct et_face {
    int64_t track;      /* one unbroken appearance; from 1 in each stream */
    const char *person; /* the name, or "unknown-N" */
    const char *name;   /* the enrolled name, or NULL */
    float distance;     /* to the nearest enrolled person; NaN when there is none */
    et_box box;
    float confidence; /* of the track's latest detection, 0 to 1 */
    bool guessed;     /* the detector had lost the face here, and the box is our estimate */
} et_face;

typedef struct et_answer {
    int64_t frame; /* from 0 */
    double time;   /* seconds */
    const et_face *faces;
    int face_count;
    bool cut; /* the picture is another one altogether than in the frame before */
} et_answer;

typedef struct et_stream_settings {
    /* Answer each frame before et_stream_send returns. Otherwise, the default, answers lag by a
     * few seconds of video, and cover faces and names that were found late. */
    bool live;
    /* Look more often and keep doubtful faces, as redaction needs. Slower. Default false. */
    bool thorough;
    /* Faces centred in these regions are not reported. Default none. */
    const et_box *ignored;
    int ignored_count;
} et_stream_settings;

ET_API void et_stream_settings_default(et_stream_settings *settings);

typedef struct et_stream et_stream;

/* The settings need outlive only the call. */
ET_API int et_stream_open(et_stream **stream, et_context *context,
                          const et_stream_settings *settings);
ET_API void et_stream_close(et_stream **stream);

/* Copies in the next frame. `time` is in seconds and never decreases. Receive until ET_AGAIN
 * between two sends, or the answers pile up. */
ET_API int et_stream_send(et_stream *stream, const et_image *image, double time);

/* Says that no frame follows, which releases the answers that were held back. */
ET_API int et_stream_flush(et_stream *stream);

/* The next answer, valid until the next call on the stream. Returns ET_AGAIN when there is none
 * yet, and ET_END after the last one of a flushed stream. */
ET_API int et_stream_receive(et_stream *stream, et_answer *answer);

#endif
