/* Who is in a photo or clip, and which of them is the person being enrolled. */
#ifndef ET_PIPELINE_ENROL_FIGURES_H
#define ET_PIPELINE_ENROL_FIGURES_H

#include "base/box.h"
#include "gallery/variety.h"
#include "pipeline/context.h"

typedef struct et_frame_span {
    int64_t first, last;
} et_frame_span;

/* One person in one file: a face, or all the tracks that seem to be theirs. */
typedef struct et_figure {
    et_crops crops; /* of the most prominent track first, and its best first */
    ET_ARRAY(et_frame_span) spans;
    double prominence;     /* area times centrality, summed over the frames */
    et_point place;        /* the centre of the best view, as shares of the picture's sides */
    double time;           /* when the most prominent track begins */
    et_subspace *subspace; /* made when it is first needed */
} et_figure;

typedef struct et_cast {
    ET_ARRAY(et_figure) figures; /* the most prominent first */
    bool still;
    const et_figure *subject; /* NULL until it is chosen */
} et_cast;

/* Fills a zeroed scene. After ET_ERR_DAMAGED it holds what could be read. */
int et_cast_read(et_cast *scene, et_context *context, const char *path, int threads,
                 const et_stop *stop);
void et_cast_free(et_cast *scene);

/* Makes figure->subspace, if that has not been done. */
int et_figure_describe(et_figure *figure, et_context *context);

/* Puts the figures in the order in which users count them. */
void et_cast_sort_from_left(et_cast *scene);

/* Sets the subject of each scene that has none yet, where that can be done safely. The scenes are
 * all of one person, who already has the `known` crops. */
int et_casts_choose(et_cast *scenes, int count, const et_crops *known, et_context *context);

#endif
