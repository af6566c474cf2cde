/* Reads a file's tracks, and joins those of one person into a figure. */
#include "pipeline/enrol_figures.h"

#include "pipeline/analysis.h"

#include <stdlib.h>

enum { DESCRIBED_CROPS = 3 };

/* How far from the middle, as a share of the picture, a face counts for 61 % of a central one. */
static const double CENTRAL_RADIUS = 0.2;

typedef struct reading {
    et_cast *scene;
    const et_input_facts *facts;
} reading;

static void free_figure(et_figure *figure)
{
    free(figure->crops.items);
    free(figure->spans.items);
    et_subspace_free(&figure->subspace);
    *figure = (et_figure){0};
}

void et_cast_free(et_cast *scene)
{
    for (int i = 0; i < scene->figures.count; i++)
        free_figure(&scene->figures.items[i]);
    free(scene->figures.items);
    *scene = (et_cast){0};
}

static et_point place_of(et_box box, const et_input_facts *facts)
{
    const et_point centre = et_box_centre(box);
    return (et_point){fminf(centre.x / (float)facts->width, 1),
                      fminf(centre.y / (float)facts->height, 1)};
}

/* Photographers centre their subject from side to side, but put the face at almost any height. */
static double prominence_of(et_box box, const et_input_facts *facts)
{
    const et_point place = place_of(box, facts);
    const double off_centre = hypot(place.x - 0.5, (place.y - 0.45) / 2) / CENTRAL_RADIUS;
    return et_box_area(box) * exp(-off_centre * off_centre / 2);
}

static int add_track(void *opaque, const et_appearance *track)
{
    const reading *r = opaque;
    const double frames = (double)(track->last_frame - track->first_frame + 1);
    et_figure figure = {.place = place_of(track->views[0].box, r->facts),
                        .time = track->first_time};
    int err = ET_OK;
    for (int i = 0; !err && i < track->view_count; i++) {
        const et_view *view = &track->views[i];
        figure.prominence += prominence_of(view->box, r->facts) * frames / track->view_count;
        err = et_crops_append(&figure.crops, &view->crop, 1);
    }
    if (!err && ET_APPEND(&figure.spans, (et_frame_span){track->first_frame, track->last_frame}) &&
        ET_APPEND(&r->scene->figures, figure))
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

void et_cast_sort_from_left(et_cast *scene)
{
    if (scene->figures.count)
        qsort(scene->figures.items, (size_t)scene->figures.count, sizeof(et_figure), from_left);
}

static int join_tracks(et_cast *scene, et_context *context)
{
    et_figure *figures = scene->figures.items;
    const int count = scene->figures.count;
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
    scene->figures.count = kept;
    qsort(figures, (size_t)kept, sizeof *figures, by_prominence);
    return err;
}

int et_cast_read(et_cast *scene, et_context *context, const char *path, int threads,
                 const et_stop *stop)
{
    const et_reader_settings settings = {
        .input = path, .threads = threads, .stop = *stop, .log = *et_context_log(context)};
    et_reader *reader;
    int err = et_reader_open(&reader, &settings);
    if (err)
        return err;
    reading r = {scene, et_reader_facts(reader)};
    scene->still = r.facts->still;
    et_analysis analysis = {
        .purpose = ET_FOR_ENROLMENT, .threads = threads, .on_appearance = add_track, .opaque = &r};
    et_stream_settings_default(&analysis.stream);
    err = et_analyse(context, reader, &analysis);
    et_reader_close(&reader);
    const int joined = !err || err == ET_ERR_DAMAGED ? join_tracks(scene, context) : ET_OK;
    return joined ? joined : err;
}
