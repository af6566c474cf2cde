/* Thumbnails show where a picture has changed, and where a film is cut. */
#ifndef ET_TRACK_THUMBNAIL_H
#define ET_TRACK_THUMBNAIL_H

#include "base/picture.h"

enum { ET_THUMBNAIL_WIDTH = 48, ET_THUMBNAIL_HEIGHT = 32 };

typedef struct et_thumbnail {
    float cells[ET_THUMBNAIL_HEIGHT][ET_THUMBNAIL_WIDTH];
} et_thumbnail;

typedef enum et_cut {
    ET_NO_CUT,
    ET_JUMP, /* much changed at once: a cut within one setting, a flash or a jolt */
    ET_CUT,  /* another picture altogether */
} et_cut;

/* It starts zeroed. */
typedef struct et_cut_finder {
    et_thumbnail latest;
    et_box bounds;
    float usual_change;
} et_cut_finder;

/* Compares a picture with the one before it. The first is a cut. */
int et_cut_finder_next(et_cut_finder *finder, const et_picture *picture, et_cut *cut);

#endif
