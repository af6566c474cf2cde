#include "video/view.h"

#include "base/util.h"

#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

#define WIDEST_PIXEL 8.0 /* an aspect beyond this is a mistake */

static bool is_rgb(const AVFrame *frame)
{
    return av_pix_fmt_desc_get(frame->format)->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL);
}

static bool is_grey(const AVFrame *frame)
{
    return !is_rgb(frame) && av_pix_fmt_desc_get(frame->format)->nb_components < 3;
}

static bool has_full_range(const AVFrame *frame)
{
    if (is_rgb(frame) || !strncmp(av_get_pix_fmt_name(frame->format), "yuvj", 4))
        return true;
    return is_grey(frame) ? frame->color_range != AVCOL_RANGE_MPEG
                          : frame->color_range == AVCOL_RANGE_JPEG;
}

/* The same layout without an implied range. */
static enum AVPixelFormat plain_format(const AVFrame *frame)
{
    switch (frame->format) {
    case AV_PIX_FMT_YUVJ420P: return AV_PIX_FMT_YUV420P;
    case AV_PIX_FMT_YUVJ422P: return AV_PIX_FMT_YUV422P;
    case AV_PIX_FMT_YUVJ444P: return AV_PIX_FMT_YUV444P;
    default: return frame->format;
    }
}

/* Whether each sample is a byte, or a native word with nothing else in it, at even steps. */
static bool can_borrow(const AVFrame *frame)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    const AVComponentDescriptor *luma = &format->comp[0];
    const uint64_t plain = AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_ALPHA;
    const uint64_t order = luma->depth > 8 && AV_NE(1, 0) ? AV_PIX_FMT_FLAG_BE : 0;
    return (format->flags & ~plain) == order && luma->depth >= 8 && luma->depth <= 16 &&
           (luma->shift + luma->depth == 16 || !luma->shift) &&
           (is_grey(frame) || luma->shift == format->comp[1].shift) &&
           frame->format != AV_PIX_FMT_UYYVYY411 && frame->format != AV_PIX_FMT_XYZ12;
}

static et_plane borrow(const AVFrame *frame, int component)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    const AVComponentDescriptor *where = &format->comp[component];
    const bool chroma = component == 1 || component == 2;
    return (et_plane){.origin = frame->data[where->plane] + where->offset,
                      .step_x = where->step,
                      .step_y = frame->linesize[where->plane],
                      .width = AV_CEIL_RSHIFT(frame->width, chroma ? format->log2_chroma_w : 0),
                      .height = AV_CEIL_RSHIFT(frame->height, chroma ? format->log2_chroma_h : 0),
                      .depth = where->depth + where->shift};
}

/* The field that the frame's timestamp belongs to. */
static et_plane first_field(et_plane plane, enum AVFieldOrder order)
{
    if (order == AV_FIELD_PROGRESSIVE || plane.height < 2)
        return plane;
    plane.origin += order == AV_FIELD_BB ? plane.step_y : 0;
    plane.step_y *= 2;
    plane.height /= 2;
    return plane;
}

et_picture et_view_shape(const AVFrame *frame, et_orientation orientation)
{
    double aspect = av_q2d(frame->sample_aspect_ratio);
    if (!(aspect >= 1 / WIDEST_PIXEL && aspect <= WIDEST_PIXEL))
        aspect = 1;
    const bool turned = orientation & ET_TRANSPOSE;
    return (et_picture){.width = turned ? frame->height : frame->width,
                        .height = turned ? frame->width : frame->height,
                        .aspect = (float)(turned ? 1 / aspect : aspect)};
}

AVFrame *et_av_frame_new(enum AVPixelFormat format, int width, int height)
{
    AVFrame *frame = av_frame_alloc();
    if (!frame)
        return NULL;
    frame->format = format;
    frame->width = width;
    frame->height = height;
    if (av_frame_get_buffer(frame, 0) < 0)
        av_frame_free(&frame);
    return frame;
}

void et_av_inherit_colours(AVFrame *to, const AVFrame *from)
{
    const bool has_matrix = !is_rgb(from) && from->colorspace != AVCOL_SPC_RGB;
    to->color_primaries = from->color_primaries;
    to->color_trc = from->color_trc;
    to->colorspace = has_matrix ? from->colorspace : AVCOL_SPC_SMPTE170M;
    to->chroma_location = from->chroma_location;
    /* Players show limited range rightly more often, so that is what RGB and grey become. */
    if (is_rgb(from) || is_grey(from))
        to->color_range = AVCOL_RANGE_MPEG;
    else
        to->color_range = has_full_range(from) ? AVCOL_RANGE_JPEG : from->color_range;
}

/* Brings a converter's options up to date. It must know the ranges before it is set up: between
 * equal layouts it would otherwise choose a plain copy. */
static int prepare(struct SwsContext **converter, const AVFrame *to, const AVFrame *from)
{
    const struct {
        const char *name;
        int64_t value;
    } options[] = {
        {"srcw", from->width},
        {"srch", from->height},
        {"src_format", plain_format(from)},
        {"src_range", has_full_range(from) && !is_rgb(from)},
        {"dstw", to->width},
        {"dsth", to->height},
        {"dst_format", plain_format(to)},
        {"dst_range", has_full_range(to) && !is_rgb(to)},
    };
    bool fits = *converter;
    for (int i = 0; fits && i < ET_COUNT(options); i++) {
        int64_t value;
        fits = av_opt_get_int(*converter, options[i].name, 0, &value) >= 0 &&
               value == options[i].value;
    }
    if (fits)
        return 0;
    sws_freeContext(*converter);
    if (!(*converter = sws_alloc_context()))
        return AVERROR(ENOMEM);
    for (int i = 0; i < ET_COUNT(options); i++)
        av_opt_set_int(*converter, options[i].name, options[i].value, 0);
    av_opt_set(*converter, "sws_flags", "bilinear+accurate_rnd+full_chroma_int", 0);
    const int error = sws_init_context(*converter, NULL, NULL);
    if (error < 0) {
        sws_freeContext(*converter);
        *converter = NULL;
    }
    return error;
}

int et_av_convert(AVFrame *to, const AVFrame *from, struct SwsContext **converter)
{
    enum { NEUTRAL = 1 << 16 };
    const int error = prepare(converter, to, from);
    if (error < 0)
        return error;
    const bool coloured = !is_grey(to) && !is_grey(from);
    const int *to_matrix = sws_getCoefficients((int)to->colorspace);
    const int *from_matrix = coloured ? sws_getCoefficients((int)from->colorspace) : to_matrix;
    (void)sws_setColorspaceDetails(*converter, from_matrix, has_full_range(from), to_matrix,
                                   has_full_range(to), 0, NEUTRAL, NEUTRAL);
    const int rows = sws_scale(*converter, (const uint8_t *const *)from->data, from->linesize, 0,
                               from->height, to->data, to->linesize);
    return ET_MIN(rows, 0);
}

static void release_view(void *owner)
{
    et_original *view = owner;
    av_frame_free(&view->decoded);
    av_frame_free(&view->converted);
    free(view);
}

static int make_borrowable(et_original *view, struct SwsContext **converter)
{
    const AVFrame *from = view->decoded;
    if (can_borrow(from))
        return 0;
    view->converted = et_av_frame_new(is_grey(from) ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_YUV444P,
                                      from->width, from->height);
    if (!view->converted)
        return AVERROR(ENOMEM);
    et_av_inherit_colours(view->converted, from);
    view->converted->color_range = AVCOL_RANGE_JPEG;
    return et_av_convert(view->converted, from, converter);
}

int et_view_take(et_picture *picture, AVFrame *frame, et_orientation orientation,
                 struct SwsContext **converter)
{
    *picture = et_view_shape(frame, orientation);
    et_original *view = calloc(1, sizeof *view);
    if (!view || !(view->decoded = av_frame_alloc())) {
        free(view);
        av_frame_unref(frame);
        return AVERROR(ENOMEM);
    }
    av_frame_move_ref(view->decoded, frame);
    view->orientation = orientation;
    const int error = make_borrowable(view, converter);
    if (error) {
        release_view(view);
        return error;
    }
    const AVFrame *source = view->converted ? view->converted : view->decoded;
    const enum AVFieldOrder order = et_av_field_order(view->decoded);
    picture->plane_count = is_grey(source) ? 1 : 3;
    for (int i = 0; i < picture->plane_count; i++)
        picture->planes[i] = et_plane_orient(first_field(borrow(source, i), order), orientation);
    picture->full_range = has_full_range(source);
    picture->pq = source->color_trc == AVCOL_TRC_SMPTE2084;
    picture->owner = view;
    picture->release = release_view;
    return 0;
}

/* In tiles, so that a transposed source stays in the cache. */
static void copy_samples(et_plane to, et_plane from)
{
    enum { TILE = 32 };
    for (int top = 0; top < to.height; top += TILE)
        for (int left = 0; left < to.width; left += TILE)
            for (int y = top; y < ET_MIN(top + TILE, to.height); y++) {
                uint8_t *row = (uint8_t *)to.origin + y * to.step_y;
                const uint8_t *source = from.origin + y * from.step_y;
                for (int x = left; x < ET_MIN(left + TILE, to.width); x++)
                    row[x * to.step_x] = source[x * from.step_x];
            }
}

static int copy_upright(AVFrame *to, const AVFrame *from, et_orientation orientation)
{
    for (int i = 0; i < av_pix_fmt_desc_get(to->format)->nb_components; i++)
        copy_samples(borrow(to, i), et_plane_orient(borrow(from, i), orientation));
    return 0;
}

int et_view_copy(AVFrame *to, const et_original *view, struct SwsContext **converter)
{
    const AVFrame *from = view->decoded;
    if (!view->orientation)
        return et_av_convert(to, from, converter);
    if (plain_format(from) == plain_format(to) && has_full_range(from) == has_full_range(to) &&
        sws_getCoefficients((int)from->colorspace) == sws_getCoefficients((int)to->colorspace))
        return copy_upright(to, from, view->orientation);
    AVFrame *stored = et_av_frame_new(to->format, from->width, from->height);
    if (!stored)
        return AVERROR(ENOMEM);
    stored->colorspace = to->colorspace;
    stored->color_range = to->color_range;
    int error = et_av_convert(stored, from, converter);
    if (!error)
        error = copy_upright(to, stored, view->orientation);
    av_frame_free(&stored);
    return error;
}
