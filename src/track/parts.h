/* What all the streams of a context share. Each part is safe from any thread. */
#ifndef ET_TRACK_PARTS_H
#define ET_TRACK_PARTS_H

#include "face/detector.h"
#include "gallery/matcher.h"
#include "track/strangers.h"

typedef struct et_parts {
    et_detector *detector;
    et_describer *describer;
    et_matcher *matcher;
    et_strangers *strangers;
    et_log log;
} et_parts;

#endif
