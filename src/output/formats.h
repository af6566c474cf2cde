/* The formats. To add one, write its file, declare it here, and list it in sink.c. */
#ifndef ET_OUTPUT_FORMATS_H
#define ET_OUTPUT_FORMATS_H

#include "output/sink.h"

extern const et_format et_format_ass, et_format_csv, et_format_cvat, et_format_doubts,
    et_format_events, et_format_html, et_format_json, et_format_jsonl, et_format_mot,
    et_format_otio, et_format_ranges, et_format_results, et_format_video, et_format_vtt;

/* The members of a face's object in JSON Lines, without the braces. */
void et_put_face_json(FILE *out, const et_face *face);

/* What et_format_json writes. The report holds it too. */
void et_put_cast_json(FILE *out, const et_cast *cast);

/* Logs the first few of the moments that et_format_doubts lists. */
int et_tell_doubts(et_cast *cast);

#endif
