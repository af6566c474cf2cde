/* Cameras and network streams. */
#ifndef EIGENTRACK_LIVE_H
#define EIGENTRACK_LIVE_H

#include <eigentrack/common.h>

/* How to open an input that is more than a file. Zeroed, it holds the defaults. */
typedef struct et_source_settings {
    const char *format;       /* FFmpeg's name of a demuxer or a device, such as "rawvideo" */
    const char *size;         /* such as "1280x720", for a camera or raw frames */
    const char *rate;         /* frames a second, such as "30" or "30000/1001" */
    const char *pixel_format; /* such as "bgr24"; for a camera also a codec, such as "mjpeg" */
    const char *password;     /* for a URL that has a user name and no password */
    const char *ca_file;      /* the certificates to trust, in place of the system's */
    bool insecure;            /* accept any TLS certificate */
    double timeout;           /* seconds of silence after which a source is lost; 0 for 10 */
} et_source_settings;

/* A job is live if it is forced to be, if any input is, or if it writes events. Each frame is then
 * answered at once, and the oldest are dropped when the analysis falls behind. The job runs until
 * it is stopped, which is no failure, or until its sources have ended. */
typedef struct et_live_settings {
    bool forced;           /* for a pipe, or for a file, which is then played at its own pace */
    bool no_reconnect;     /* a source that is lost ends with a failure, and is not reopened */
    const char *snapshots; /* a folder for a picture of each arrival and naming; may be NULL */
} et_live_settings;

/* A part of the picture, such as a television, in which faces are not reported. */
typedef struct et_region {
    int input; /* counted from 1; 0 for every input */
    et_box box;
} et_region;

/* Whether the input is a camera or a live protocol. An HTTP URL is, unless its path ends like the
 * name of a video file or a photo. */
ET_API bool et_input_is_live(const char *input);

/* Whether the input is the URL of a protocol that we read, and so names no file. */
ET_API bool et_input_is_url(const char *input);

/* The input as typed, with any password masked. The caller frees it. NULL if memory ran out. */
ET_API char *et_input_label(const char *input);

#endif
