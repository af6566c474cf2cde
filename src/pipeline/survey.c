#include "pipeline/survey.h"

#include "pipeline/context.h"

/* How far from the middle, as a share of the picture, a face counts for 61 % of a central one. */
static const double CENTRAL_RADIUS = 0.2;

typedef struct surveying {
    const et_survey *survey;
    const et_input_facts *facts;
} surveying;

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

static int report(void *opaque, const et_appearance *track)
{
    const surveying *s = opaque;
    const double frames = (double)(track->last_frame - track->first_frame + 1);
    et_sighting sighting = {
        .track = track, .place = place_of(track->views[0].box, s->facts), .still = s->facts->still};
    for (int i = 0; i < track->view_count; i++)
        sighting.prominence +=
            prominence_of(track->views[i].box, s->facts) * frames / track->view_count;
    return s->survey->on_sighting(s->survey->opaque, &sighting);
}

int et_survey_run(et_context *context, const et_survey *survey)
{
    const et_reader_settings settings = {.input = survey->path,
                                         .threads = et_context_decoders(context, survey->threads),
                                         .may_skip = true,
                                         .stop = survey->stop,
                                         .log = *et_context_log(context)};
    et_reader *reader;
    int err = et_reader_open(&reader, &settings);
    if (err)
        return err;
    surveying s = {survey, et_reader_facts(reader)};
    et_analysis analysis = {.purpose = survey->purpose,
                            .threads = survey->threads,
                            .on_appearance = report,
                            .opaque = &s};
    et_stream_settings_default(&analysis.stream);
    err = et_analyse(context, reader, &analysis);
    et_reader_close(&reader);
    return err;
}
