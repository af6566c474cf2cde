/* Decodes one input into frames, on a thread of its own, through a bounded ring. */
#ifndef ET_VIDEO_READER_H
#define ET_VIDEO_READER_H

#include <eigentrack/live.h>

#include "base/picture.h"

typedef struct et_reader_settings {
    const char *input; /* a path, a URL, or "-" for standard input */
    double start, end; /* only the frames from `start` and before `end`, in seconds; 0 for all */
    int threads;       /* for decoding; 1 decodes inside et_reader_next, on the caller's thread */
    /* Frames that nothing refers to may come without pixels. The first and the last frame, and
     * those beside a likely cut, are always decoded. The choice depends on the input alone. */
    bool may_skip;
    int spool; /* if above 0, a descriptor that gets a copy of an input that cannot be reopened */
    /* Frames come without delay, at the source's own pace, and the oldest are dropped when the
     * caller falls behind. Damage is passed over. */
    bool live;
    et_source_settings source; /* its strings must outlive the reader */
    et_stop stop;
    et_log log;
} et_reader_settings;

typedef struct et_input_facts {
    int width, height; /* upright, before any aspect correction, as the input starts */
    float aspect;
    double rate;     /* nominal frames a second */
    double duration; /* seconds; 0 when unknown */
    bool still;      /* a photo */
} et_input_facts;

typedef struct et_reader et_reader;

int et_reader_open(et_reader **reader, const et_reader_settings *settings);
void et_reader_close(et_reader **reader);

const et_input_facts *et_reader_facts(const et_reader *reader);

/* The input as messages show it, without a password. */
const char *et_reader_name(const et_reader *reader);

/* Hands over the next frame, which may outlive the reader. After the last one it returns ET_END
 * if the input was read whole, else the error, such as ET_ERR_DAMAGED. */
int et_reader_next(et_reader *reader, et_frame *frame);

/* How many frames of a live input have been dropped. */
int64_t et_reader_dropped(const et_reader *reader);

#endif
