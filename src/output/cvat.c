/* CVAT for video 1.1: tracks with the label `face` and the attribute `name`. The file groups
 * boxes by track, so each track's boxes are held until it ends. */
#include "output/formats.h"
#include "output/text.h"
#include "track/results_frames.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct mark {
    int64_t frame;
    et_box box;
    bool guessed;
} mark;

typedef ET_ARRAY(mark) marks;

typedef struct annotations {
    FILE *out;
    const et_cast *cast;
    marks *held; /* for each role */
} annotations;

static void put_header(FILE *out, const et_footage *source)
{
    fputs("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<annotations>\n <version>1.1</version>\n"
          " <meta>\n  <task>\n   <name>",
          out);
    et_put_markup(out, source->name);
    fprintf(out,
            "</name>\n   <size>%" PRId64 "</size>\n   <mode>interpolation</mode>\n"
            "   <start_frame>0</start_frame>\n   <stop_frame>%" PRId64 "</stop_frame>\n"
            "   <labels>\n    <label>\n     <name>face</name>\n     <attributes>\n"
            "      <attribute><name>name</name><mutable>False</mutable>"
            "<input_type>text</input_type><default_value/><values/></attribute>\n"
            "     </attributes>\n    </label>\n   </labels>\n"
            "   <original_size><width>%d</width><height>%d</height></original_size>\n"
            "  </task>\n </meta>\n",
            source->last_frame + 1, source->last_frame, source->facts.width, source->facts.height);
}

static void put_box(FILE *out, mark m, bool outside, const char *person)
{
    fprintf(out,
            "  <box frame=\"%" PRId64 "\" xtl=\"%.1f\" ytl=\"%.1f\" xbr=\"%.1f\" ybr=\"%.1f\""
            " outside=\"%d\" occluded=\"%d\" keyframe=\"1\"><attribute name=\"name\">",
            m.frame + outside, m.box.x, m.box.y, m.box.x + m.box.w, m.box.y + m.box.h, outside,
            m.guessed);
    et_put_markup(out, person);
    fputs("</attribute></box>\n", out);
}

static void put_track(FILE *out, const et_role *role, const marks *held, int64_t last_frame)
{
    fprintf(out, " <track id=\"%" PRId64 "\" label=\"face\" source=\"auto\">\n", role->track);
    for (int i = 0; i < held->count; i++) {
        const mark m = held->items[i];
        put_box(out, m, false, role->member->person);
        const int64_t next = i + 1 < held->count ? held->items[i + 1].frame : last_frame + 1;
        if (next > m.frame + 1)
            put_box(out, m, true, role->member->person);
    }
    fputs(" </track>\n", out);
}

static void release_track(annotations *a, const et_reel *reel, int role)
{
    marks *held = &a->held[role];
    if (held->count)
        put_track(a->out, &a->cast->roles.items[role], held, reel->source.last_frame);
    free(held->items);
    *held = (marks){0};
}

static int hold_frame(void *opaque, const et_reel *reel, const et_answer *answer)
{
    annotations *a = opaque;
    for (int i = 0; i < answer->face_count; i++) {
        const et_face *face = &answer->faces[i];
        const et_role *role = et_cast_role(a->cast, reel, face->track);
        const int index = (int)(role - a->cast->roles.items);
        if (!ET_APPEND(&a->held[index], (mark){answer->frame, face->box, face->guessed}))
            return ET_ERR_MEMORY;
        if (answer->frame == role->last_frame)
            release_track(a, reel, index);
    }
    return ET_OK;
}

static int write_cvat(et_sink *sink, et_cast *cast)
{
    const et_reel *reel = cast->reels.items;
    annotations a = {sink->stream, cast, calloc((size_t)cast->roles.count + 1, sizeof(marks))};
    if (!a.held)
        return ET_ERR_MEMORY;
    put_header(a.out, &reel->source);
    const int status = et_replay_all(cast, reel, hold_frame, &a);
    for (int i = 0; i < cast->roles.count; i++)
        release_track(&a, reel, i);
    fputs("</annotations>\n", a.out);
    free(a.held);
    return status;
}

const et_format et_format_cvat = {"cvat", ".xml", ET_ONE_SOURCE, .write = write_cvat};
