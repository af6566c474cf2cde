/* Finds faces with either engine, in the units of et_picture_bounds. Safe from any thread. */
#ifndef ET_FACE_DETECTOR_H
#define ET_FACE_DETECTOR_H

#include <eigentrack/context.h>

#include "base/picture.h"
#include "face/detection.h"

typedef struct et_detector et_detector;

/* The settings' engine and thread count are settled, not defaults. */
int et_detector_open(et_detector **detector, const et_settings *settings);
void et_detector_close(et_detector **detector);

/* Compiles the nets for so many threads now, rather than when they are first needed. */
void et_detector_prepare(et_detector *detector, int users);

/* A part of the picture, and how finely to search it. */
typedef struct et_tile {
    et_box region;
    float scale;   /* the picture is shrunk by this: faces from about 10 / scale are found */
    float largest; /* larger faces are left to a coarser tile */
} et_tile;

/* Appends what may be faces in the tile, down to low scores: et_detector_look decides. */
int et_detector_sweep(et_detector *detector, const et_picture *picture, const et_tile *tile,
                      et_detections *found);

/* Looks closely for a face of about this place and size. Without one, its score is 0. */
int et_detector_look(et_detector *detector, const et_picture *picture, et_box expected,
                     et_detection *face);

/* The same, up to about a face's width further away. */
int et_detector_look_around(et_detector *detector, const et_picture *picture, et_box expected,
                            et_detection *face);

/* Places the landmarks of a face that et_detector_look found more precisely. */
int et_detector_refine(et_detector *detector, const et_picture *picture, et_detection *face);

#endif
