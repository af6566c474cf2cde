/* What all the streams of a context share. Each part is safe from any thread. */
#ifndef ET_TRACK_PARTS_H
#define ET_TRACK_PARTS_H

#include "base/meter.h"
#include "face/detector.h"
#include "gallery/matcher.h"
#include "track/strangers.h"

typedef struct et_parts {
    et_detector *detector;
    et_describer *describer;
    et_matcher *matcher;
    et_strangers *strangers;
    et_meter *meter;
    et_log log;
} et_parts;

/* Compiles the nets for so many streams now, rather than when they are first needed. */
static inline void et_parts_prepare(const et_parts *parts, int streams)
{
    et_detector_prepare(parts->detector, streams);
    et_describer_prepare(parts->describer, streams);
}

#endif
