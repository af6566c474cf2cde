/* What FFmpeg is told, and is allowed, when it opens a file, a device or a URL. */
#ifndef ET_VIDEO_SOURCE_H
#define ET_VIDEO_SOURCE_H

#include "video/libav.h"
#include "video/reader.h"

/* The arguments of avformat_open_input. */
typedef struct et_source {
    char *url;
    const AVInputFormat *format;
    AVDictionary *options;
} et_source;

/* Whether the input is a file or a pipe. */
bool et_source_is_local(const et_reader_settings *settings);

bool et_source_uses_tls(const et_reader_settings *settings);
double et_source_timeout(const et_reader_settings *settings);

/* The context's `opaque` points to the reader's settings. Free the source after a failure too. */
int et_source_prepare(et_source *source, AVFormatContext *context, const char *name);
void et_source_free(et_source *source);

/* Opens a URL as plain bytes. Returns FFmpeg's error codes. */
int et_source_connect(AVIOContext **io, const et_reader_settings *settings,
                      const AVIOInterruptCB *interrupt);

#endif
