/* Boxes and names as subtitles. An event lasts until its face has moved noticeably, which keeps
 * hours of a meeting small enough for a player. */
#include "base/box.h"
#include "output/caption.h"
#include "output/formats.h"
#include "track/results_frames.h"

#include <stdlib.h>

/* A box that overlaps the one on show by this much need not replace it. */
static const float STILL = 0.93f;

typedef struct event {
    et_face face;
    double start;
} event;

typedef struct script {
    FILE *out;
    et_stage stage;
    ET_ARRAY(event) shown;
} script;

/* ASS counts hundredths of a second. The last one safely before a frame is still after the frame
 * before, up to 90 frames a second. */
static double just_before(double time)
{
    return fmax(0, floor((time - 0.001) * 100) / 100);
}

static bool still_holds(const event *e, const et_answer *answer)
{
    for (int i = 0; i < answer->face_count; i++)
        if (answer->faces[i].track == e->face.track)
            return et_box_iou(answer->faces[i].box, e->face.box) >= STILL;
    return false;
}

static void end_events(script *s, const et_answer *answer)
{
    const double end = just_before(answer->time);
    int kept = 0;
    for (int i = 0; i < s->shown.count; i++) {
        const event e = s->shown.items[i];
        if (still_holds(&e, answer))
            s->shown.items[kept++] = e;
        else if (end > e.start)
            et_caption_face(s->out, &s->stage, &e.face, e.start, end);
    }
    s->shown.count = kept;
}

static bool is_shown(const script *s, int64_t track)
{
    for (int i = 0; i < s->shown.count; i++)
        if (s->shown.items[i].face.track == track)
            return true;
    return false;
}

static int put_frame(void *opaque, const et_reel *reel, const et_answer *answer)
{
    script *s = opaque;
    (void)reel;
    end_events(s, answer);
    for (int i = 0; i < answer->face_count; i++)
        if (!is_shown(s, answer->faces[i].track) &&
            !ET_APPEND(&s->shown, (event){answer->faces[i], just_before(answer->time)}))
            return ET_ERR_MEMORY;
    return ET_OK;
}

static int write_ass(et_sink *sink, et_cast *cast)
{
    const et_reel *reel = cast->reels.items;
    const et_input_facts *facts = &reel->source.facts;
    script s = {sink->stream, .stage = et_stage_for(facts->width, facts->height, facts->aspect)};
    et_caption_header(s.out, &s.stage);
    const int status = et_replay_all(cast, reel, put_frame, &s);
    end_events(&s, &(et_answer){.time = et_footage_finish(&reel->source)});
    free(s.shown.items);
    return status;
}

const et_format et_format_ass = {"ass", ".ass", ET_ONE_SOURCE, .write = write_ass};
