#include "output/annotate.h"

#include "base/log.h"
#include "base/util.h"
#include "output/caption.h"

#include <ass/ass.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CACHED_GLYPHS = 2000, CACHED_MEGABYTES = 16 };

struct et_annotator {
    ASS_Library *library;
    ASS_Renderer *renderer;
    et_log log;
    bool warned;
};

static void on_message(int level, const char *format, va_list arguments, void *opaque)
{
    et_annotator *a = opaque;
    (void)level, (void)arguments;
    if (a->warned || !strstr(format, "failed to find any fallback"))
        return;
    a->warned = true;
    et_say(&a->log, ET_LOG_WARNING,
           "no font has all the letters of a name; install one that does, such as Noto");
}

int et_annotator_open(et_annotator **annotator, const et_log *log)
{
    et_annotator *a = *annotator = calloc(1, sizeof *a);
    if (!a)
        return ET_ERR_MEMORY;
    a->log = *log;
    a->library = ass_library_init();
    if (a->library) {
        ass_set_message_cb(a->library, on_message, a);
        a->renderer = ass_renderer_init(a->library);
    }
    if (!a->renderer) {
        et_annotator_close(annotator);
        return ET_ERR_MEMORY;
    }
    ass_set_fonts(a->renderer, NULL, "sans-serif", ASS_FONTPROVIDER_AUTODETECT, NULL, 1);
    ass_set_cache_limits(a->renderer, CACHED_GLYPHS, CACHED_MEGABYTES);
    return ET_OK;
}

void et_annotator_close(et_annotator **annotator)
{
    et_annotator *a = *annotator;
    if (!a)
        return;
    ass_renderer_done(a->renderer);
    ass_library_done(a->library);
    free(a);
    *annotator = NULL;
}

/* `rgba` is as libass has it. */
static void to_yuv(const et_canvas *canvas, uint32_t rgba, int yuv[3])
{
    const float r = canvas->white * (float)(rgba >> 24),
                g = canvas->white * (float)(rgba >> 16 & 255),
                b = canvas->white * (float)(rgba >> 8 & 255);
    const float y = canvas->kr * r + (1 - canvas->kr - canvas->kb) * g + canvas->kb * b;
    const float half = canvas->full_range ? 127.f / 255 : 112.f / 255;
    yuv[0] = (int)lroundf(canvas->full_range ? y : 16 + y * 219 / 255);
    yuv[1] = (int)lroundf(128 + half * (b - y) / (1 - canvas->kb));
    yuv[2] = (int)lroundf(128 + half * (r - y) / (1 - canvas->kr));
}

static void blend_row(uint8_t *restrict row, const uint8_t *restrict cover, int count, int value)
{
    for (int x = 0; x < count; x++)
        row[x] = (uint8_t)((uint16_t)(row[x] * (255 - cover[x]) + value * cover[x] + 127) / 255);
}

/* Each sample of the half-size planes takes the mean cover of its four pixels. */
static void blend_halved(et_canvas *canvas, const ASS_Image *image, int y, const int yuv[3])
{
    enum { BLOCK = 256 };
    const int rows[2] = {2 * y - image->dst_y, 2 * y + 1 - image->dst_y};
    for (int from = image->dst_x & ~1; from < image->dst_x + image->w; from += 2 * BLOCK) {
        const int first = ET_MAX(from, image->dst_x);
        const int end = ET_MIN(from + 2 * BLOCK, image->dst_x + image->w);
        uint8_t lines[2][2 * BLOCK] = {0}, cover[BLOCK];
        for (int i = 0; i < 2; i++)
            if (rows[i] >= 0 && rows[i] < image->h)
                memcpy(lines[i] + first - from,
                       image->bitmap + (ptrdiff_t)rows[i] * image->stride + first - image->dst_x,
                       (size_t)(end - first));
        const int count = (end - from + 1) / 2;
        for (ptrdiff_t x = 0; x < count; x++)
            cover[x] = (uint8_t)((lines[0][2 * x] + lines[0][2 * x + 1] + lines[1][2 * x] +
                                  lines[1][2 * x + 1]) /
                                 4);
        for (int p = 1; p < 3; p++)
            blend_row(canvas->planes[p] + (ptrdiff_t)y * canvas->strides[p] + from / 2, cover,
                      count, yuv[p]);
    }
}

/* Our captions are opaque, so an image's bitmap is all of its transparency. */
static void blend(et_canvas *canvas, const ASS_Image *image)
{
    int yuv[3];
    to_yuv(canvas, image->color, yuv);
    for (int p = 0; p < (canvas->chroma_shift ? 1 : 3); p++)
        for (ptrdiff_t y = 0; y < image->h; y++)
            blend_row(canvas->planes[p] + (image->dst_y + y) * canvas->strides[p] + image->dst_x,
                      image->bitmap + y * image->stride, image->w, yuv[p]);
    for (int y = image->dst_y / 2; canvas->chroma_shift && 2 * y < image->dst_y + image->h; y++)
        blend_halved(canvas, image, y, yuv);
}

/* A script of one second that shows the answer. NULL when memory runs out. */
static ASS_Track *script_for(et_annotator *a, const et_stage *stage, const et_answer *answer)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    et_caption_header(out, stage);
    for (int i = 0; i < answer->face_count; i++)
        et_caption_face(out, stage, &answer->faces[i], 0, 1);
    const bool whole = !ferror(out);
    ASS_Track *track = !fclose(out) && whole ? ass_read_memory(a->library, text, size, NULL) : NULL;
    free(text);
    return track;
}

int et_annotator_draw(et_annotator *a, et_canvas *canvas, const et_answer *answer)
{
    if (!answer->face_count)
        return ET_OK;
    const et_stage stage = et_stage_for(canvas->width, canvas->height, canvas->aspect);
    ASS_Track *track = script_for(a, &stage, answer);
    if (!track)
        return ET_ERR_MEMORY;
    ass_set_frame_size(a->renderer, canvas->width, canvas->height);
    ass_set_storage_size(a->renderer, (int)stage.width, canvas->height);
    for (const ASS_Image *image = ass_render_frame(a->renderer, track, 0, NULL); image;
         image = image->next)
        blend(canvas, image);
    ass_free_track(track);
    return ET_OK;
}
