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
    double prominence;     /* of all the tracks together */
    et_point place;        /* of the most prominent one */
    double time;           /* when that one begins */
    et_subspace *subspace; /* made when it is first needed */
} et_figure;

typedef struct et_lineup {
    ET_ARRAY(et_figure) figures; /* the most prominent first */
    bool still;
    bool misfit;              /* its only figure is nothing like the person */
    const et_figure *subject; /* NULL until it is chosen */
} et_lineup;

/* Fills a zeroed lineup. After ET_ERR_DAMAGED it holds what could be read. */
int et_lineup_read(et_lineup *lineup, et_context *context, const char *path, int threads,
                   const et_stop *stop);
void et_lineup_free(et_lineup *lineup);

/* Makes figure->subspace, if that has not been done. */
int et_figure_describe(et_figure *figure, et_context *context);

/* Puts the figures in the order in which users count them. */
void et_lineup_sort_from_left(et_lineup *lineup);

/* Sets the subject of each lineup that has none yet, where that can be done safely. The lineups are
 * all of one person, who already has the `known` crops. */
int et_lineups_choose(et_lineup *lineups, int count, const et_crops *known, et_context *context);

#endif
