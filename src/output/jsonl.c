/* JSON Lines: one object a frame. */
#include "output/formats.h"
#include "output/text.h"

#include <inttypes.h>
#include <math.h>

void et_put_face_json(FILE *out, const et_face *face)
{
    fprintf(out, "\"track\":%" PRId64 ",\"person\":", face->track);
    et_put_json(out, face->person);
    fputs(",\"name\":", out);
    et_put_json(out, face->name);
    if (isfinite(face->distance))
        fprintf(out, ",\"distance\":%.4f", face->distance);
    else
        fputs(",\"distance\":null", out);
    fprintf(out, ",\"x\":%.1f,\"y\":%.1f,\"w\":%.1f,\"h\":%.1f,\"confidence\":%.2f", face->box.x,
            face->box.y, face->box.w, face->box.h, face->confidence);
}

static void put_frame(et_sink *sink, const char *source, const et_answer *answer)
{
    FILE *out = sink->stream;
    fputs("{\"source\":", out);
    et_put_json(out, source);
    fprintf(out, ",\"frame\":%" PRId64 ",\"time\":%.3f,\"faces\":[", answer->frame, answer->time);
    for (int i = 0; i < answer->face_count; i++) {
        fputs(i ? ",{" : "{", out);
        et_put_face_json(out, &answer->faces[i]);
        fputc('}', out);
    }
    fputs("]}\n", out);
}

const et_format et_format_jsonl = {"jsonl", ".jsonl .ndjson", .frame = put_frame};
