#include "output/caption.h"

#include "base/box.h"
#include "output/text.h"

#include <string.h>

/* Whole numbers, which every renderer reads. Strangers' marks recede behind the named. */
typedef struct look {
    int font, padding, line;
    unsigned colour, line_colour; /* 0xBBGGRR */
    int layer;
} look;

et_stage et_stage_for(int width, int height, float aspect)
{
    const float square_width = fmaxf(1, roundf((float)width * aspect));
    const float size = sqrtf(square_width * (float)height);
    return (et_stage){square_width, (float)height, aspect, .font = fmaxf(12, size / 38),
                      .line = fmaxf(1, size / 300)};
}

void et_caption_header(FILE *out, const et_stage *stage)
{
    fprintf(out,
            "[Script Info]\nScriptType: v4.00+\nPlayResX: %.0f\nPlayResY: %.0f\nWrapStyle: 2\n"
            "ScaledBorderAndShadow: yes\nYCbCr Matrix: None\n\n[V4+ Styles]\n"
            "Format: Name, Fontname, Fontsize, PrimaryColour, SecondaryColour, OutlineColour, "
            "BackColour, Bold, Italic, Underline, StrikeOut, ScaleX, ScaleY, Spacing, Angle, "
            "BorderStyle, Outline, Shadow, Alignment, MarginL, MarginR, MarginV, Encoding\n",
            stage->width, stage->height);
    for (int opaque = 0; opaque < 2; opaque++)
        fprintf(out,
                "Style: %s,sans-serif,%.0f,&H00FFFFFF,&H00FFFFFF,&H00000000,&H00000000,"
                "-1,0,0,0,100,100,0,0,%d,0,0,7,0,0,0,1\n",
                opaque ? "Name" : "Box", stage->font, opaque ? 3 : 1);
    fputs("\n[Events]\n"
          "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n",
          out);
}

static look look_of(const et_stage *stage, const et_face *face)
{
    const unsigned colour = __builtin_bswap32(et_colour_of(face->person, face->name)) >> 8;
    const float font = face->name ? stage->font : fmaxf(11, 0.8f * stage->font);
    return (look){.font = (int)lroundf(font),
                  .padding = (int)lroundf(font / 3),
                  .line = (int)lroundf(face->name ? stage->line + 0.25f : 0.7f * stage->line),
                  .colour = colour,
                  .line_colour = face->name ? colour : 0xb0a090,
                  .layer = face->name ? 2 : 0};
}

static void begin_event(FILE *out, int layer, const double times[2], const char *style)
{
    fprintf(out, "Dialogue: %d,", layer);
    for (int i = 0; i < 2; i++) {
        et_put_clock(out, times[i], 1, 2);
        fputc(',', out);
    }
    fprintf(out, "%s,,0,0,0,,", style);
}

/* A frame around w by h pixels: one outline clockwise, and its hole the other way. */
static void put_frame(FILE *out, int w, int h, int line)
{
    const int right = w + 2 * line, bottom = h + 2 * line;
    fprintf(out, "m 0 0 l %d 0 %d %d 0 %d m %d %d l %d %d %d %d %d %d", right, right, bottom,
            bottom, line, line, line, h + line, w + line, h + line, w + line, line);
}

/* The name sits on the frame like a tab; below it or inside where there is no room. Its width is
 * a generous guess, which serves only to keep it in the picture. */
static void place_name(FILE *out, const et_stage *stage, const look *l, et_box frame,
                       const char *name)
{
    const float padding = (float)l->padding, rim = floorf(padding / 3);
    const float tab = (float)l->font + 2 * rim;
    const float width = 0.6f * (float)l->font * (float)strlen(name) + 2 * padding;
    const float left = fmaxf(frame.x, 0), bottom = frame.y + frame.h;
    const float right = fminf(fmaxf(frame.x + frame.w, width), stage->width);
    const bool leftwards = left + width > stage->width;
    const float top = frame.y >= tab                  ? frame.y - tab + (float)l->line
                      : bottom + tab <= stage->height ? bottom - (float)l->line
                                                      : fmaxf(frame.y, 0);
    fprintf(out, "\\an%d\\pos(%.0f,%.0f)\\xbord%.0f\\ybord%.0f", leftwards ? 9 : 7,
            leftwards ? right - padding : left + padding, top + rim, padding, rim);
}

void et_caption_face(FILE *out, const et_stage *stage, const et_face *face, double start,
                     double end)
{
    const look l = look_of(stage, face);
    const double times[2] = {start, end};
    const float line = (float)l.line;
    const float w = roundf(face->box.w * stage->aspect), h = roundf(face->box.h);
    const et_box frame = {roundf(face->box.x * stage->aspect) - line, roundf(face->box.y) - line,
                          w + 2 * line, h + 2 * line};
    begin_event(out, l.layer, times, "Box");
    fprintf(out, "{\\pos(%.0f,%.0f)\\c&H%06X&\\p1}", frame.x, frame.y, l.line_colour);
    put_frame(out, (int)w, (int)h, l.line);
    fputc('\n', out);

    begin_event(out, l.layer + 1, times, "Name");
    fprintf(out, "{\\fs%d\\3c&H%06X&%s", l.font, l.colour, face->name ? "" : "\\b0");
    place_name(out, stage, &l, frame, face->person);
    fputc('}', out);
    et_put_ass(out, face->person);
    fputc('\n', out);
}
