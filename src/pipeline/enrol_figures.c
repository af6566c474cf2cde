/* Reads a file's tracks, and joins those of one person into a figure. */
#include "pipeline/enrol_figures.h"

#include "pipeline/survey.h"

#include <stdlib.h>

enum { DESCRIBED_CROPS = 3 };

static void free_figure(et_figure *figure)
{
    free(figure->crops.items);
    free(figure->spans.items);
    et_subspace_free(&figure->subspace);
    *figure = (et_figure){0};
}

void et_lineup_free(et_lineup *lineup)
{
    for (int i = 0; i < lineup->figures.count; i++)
        free_figure(&lineup->figures.items[i]);
    free(lineup->figures.items);
    *lineup = (et_lineup){0};
}

static int add_track(void *opaque, const et_sighting *sighting)
{
    et_lineup *lineup = opaque;
    const et_appearance *track = sighting->track;
    et_figure figure = {
        .prominence = sighting->prominence, .place = sighting->place, .time = track->first_time};
    lineup->still = sighting->still;
    int err = ET_OK;
    for (int i = 0; !err && i < track->view_count; i++)
        err = et_crops_append(&figure.crops, &track->views[i].crop, 1);
    if (!err && ET_APPEND(&figure.spans, (et_frame_span){track->first_frame, track->last_frame}) &&
        ET_APPEND(&lineup->figures, figure))
        return ET_OK;
    free_figure(&figure);
    return ET_ERR_MEMORY;
}

int et_figure_describe(et_figure *figure, et_context *context)
{
    if (figure->subspace)
        return ET_OK;
    return et_context_describe(context, figure->crops.items,
                               ET_MIN(figure->crops.count, DESCRIBED_CROPS), &figure->subspace);
}

static bool is_on_screen(const et_figure *figure, et_frame_span span)
{
    for (int i = 0; i < figure->spans.count; i++)
        if (figure->spans.items[i].first <= span.last && span.first <= figure->spans.items[i].last)
            return true;
    return false;
}

/* Moves the track into the figure, leaving it empty, if they are one person. */
static int try_to_join(et_figure *figure, et_figure *track, et_context *context)
{
    if (is_on_screen(figure, track->spans.items[0]))
        return ET_OK;
    int err = et_figure_describe(figure, context);
    if (!err)
        err = et_figure_describe(track, context);
    if (err || !et_context_same_person(context, figure->subspace, track->subspace))
        return err;
    figure->prominence += track->prominence;
    err = ET_APPEND(&figure->spans, track->spans.items[0])
              ? et_crops_append(&figure->crops, track->crops.items, track->crops.count)
              : ET_ERR_MEMORY;
    free_figure(track);
    return err;
}

static int by_prominence(const void *left, const void *right)
{
    const et_figure *a = left, *b = right;
    return a->prominence != b->prominence ? ET_COMPARE(b->prominence, a->prominence)
                                          : ET_COMPARE(a->place.x, b->place.x);
}

static int from_left(const void *left, const void *right)
{
    const et_figure *a = left, *b = right;
    return a->place.x != b->place.x ? ET_COMPARE(a->place.x, b->place.x)
                                    : ET_COMPARE(a->time, b->time);
}

void et_lineup_sort_from_left(et_lineup *lineup)
{
    if (lineup->figures.count)
        qsort(lineup->figures.items, (size_t)lineup->figures.count, sizeof(et_figure), from_left);
}

static int join_tracks(et_lineup *lineup, et_context *context)
{
    et_figure *figures = lineup->figures.items;
    const int count = lineup->figures.count;
    if (count < 2)
        return ET_OK;
    qsort(figures, (size_t)count, sizeof *figures, by_prominence);
    int err = ET_OK, kept = 0;
    for (int i = 0; i < count; i++) {
        for (int j = 0; !err && j < kept && figures[i].crops.count; j++)
            err = try_to_join(&figures[j], &figures[i], context);
        if (figures[i].crops.count)
            figures[kept++] = figures[i];
    }
    lineup->figures.count = kept;
    qsort(figures, (size_t)kept, sizeof *figures, by_prominence);
    return err;
}

int et_lineup_read(et_lineup *lineup, et_context *context, const char *path, int threads,
                   const et_stop *stop)
{
    const et_survey survey = {path, ET_FOR_ENROLMENT, threads, *stop, add_track, lineup};
    const int err = et_survey_run(context, &survey);
    const int joined = !err || err == ET_ERR_DAMAGED ? join_tracks(lineup, context) : ET_OK;
    return joined ? joined : err;
}
