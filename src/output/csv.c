/* CSV: one row for each face in each frame. A redaction adds the column `unsure`, so that
 * rendering from the file hides all that the redaction did. */
#include "output/curtain.h"
#include "output/formats.h"
#include "output/text.h"

#include <inttypes.h>
#include <math.h>

static void put_header(et_sink *sink)
{
    fputs("source,frame,time,track,person,name,distance,x,y,w,h,confidence", sink->stream);
    fputs(sink->redaction ? ",unsure\n" : "\n", sink->stream);
}

static void put_frame(et_sink *sink, const char *source, const et_answer *answer)
{
    FILE *out = sink->stream;
    for (int i = 0; i < answer->face_count; i++) {
        const et_face *face = &answer->faces[i];
        et_put_cells(out, &source, 1);
        fprintf(out, "%" PRId64 ",%.3f,%" PRId64 ",", answer->frame, answer->time, face->track);
        et_put_cells(out, (const char *[]){face->person, face->name}, 2);
        if (isfinite(face->distance))
            fprintf(out, "%.4f", face->distance);
        fprintf(out, ",%.1f,%.1f,%.1f,%.1f,%.2f", face->box.x, face->box.y, face->box.w,
                face->box.h, face->confidence);
        fputs(!sink->redaction ? "\n" : et_is_unsure(sink, face) ? ",1\n" : ",0\n", out);
    }
}

const et_format et_format_csv = {"csv", ".csv", .begin = put_header, .frame = put_frame};
