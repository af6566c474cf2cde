/* Thumbnails show where a picture has changed, and where a film is cut. */
#ifndef ET_TRACK_THUMBNAIL_H
#define ET_TRACK_THUMBNAIL_H

#include "base/picture.h"

enum { ET_THUMBNAIL_WIDTH = 48, ET_THUMBNAIL_HEIGHT = 32 };

typedef struct et_thumbnail {
    float cells[ET_THUMBNAIL_HEIGHT][ET_THUMBNAIL_WIDTH];
} et_thumbnail;

/* How the cells under a region differ between two thumbnails of a picture, in grey levels. */
typedef struct et_change {
    float mean, greatest;
} et_change;

et_change et_thumbnail_change(const et_thumbnail *before, const et_thumbnail *after, et_box bounds,
                              et_box region);

/* Whether a mean change stands out from the usual one, which it then updates. A usual change of
 * NAN is not yet known. */
bool et_change_is_sudden(float change, float *usual);

typedef enum et_cut {
    ET_NO_CUT,
    ET_JUMP, /* much changed at once: a cut within one setting, a flash or a jolt */
    ET_CUT,  /* another picture altogether */
} et_cut;

typedef struct et_dated_thumbnail {
    et_thumbnail thumbnail;
    double clock;
} et_dated_thumbnail;

enum { ET_PAST_THUMBNAILS = 17 };

/* It starts zeroed. */
typedef struct et_cut_finder {
    et_thumbnail latest;
    et_box bounds;
    float usual_change;
    et_dated_thumbnail past[ET_PAST_THUMBNAILS]; /* a ring, about evenly spaced in time */
    int64_t past_count;
} et_cut_finder;

/* Compares a picture with the one before it. The first is a cut. */
int et_cut_finder_next(et_cut_finder *finder, const et_picture *picture, double clock, et_cut *cut);

/* The shortest stretch up to now in which a region looks like a dissolve or a fade, in seconds;
 * mostly 0. */
double et_cut_finder_dissolve(const et_cut_finder *finder, et_box region);

#endif
