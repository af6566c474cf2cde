#include "base/log.h"
#include "base/util.h"
#include "video/encoder.h"
#include "video/view.h"

#include <libavutil/csp.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

enum { TICKS_PER_SECOND = 90000, TALLEST_SD = 576, HURRIED_RATE = 240 };

et_medium et_writer_medium(const char *format)
{
    const et_container *container = et_container_find(format);
    if (!container)
        return ET_MEDIUM_NONE;
    return container->photo ? ET_MEDIUM_PHOTO : ET_MEDIUM_VIDEO;
}

int et_writer_check(const et_writer *writer, int result)
{
    if (result == AVERROR_ENCODER_NOT_FOUND)
        return et_fail(&writer->settings.log, ET_ERR_FORMAT,
                       "%s: this FFmpeg lacks an encoder for it, such as %s", writer->settings.name,
                       writer->container->video->encoder);
    return et_av_fail(&writer->settings.log, result, writer->settings.name, "cannot write");
}

static int open_muxer(et_writer *writer)
{
    const et_writer_settings *settings = &writer->settings;
    int error = et_port_open_output(&writer->port, settings->path, settings->fd, settings->stop);
    if (!error)
        error =
            avformat_alloc_output_context2(&writer->muxer, NULL, writer->container->muxer, NULL);
    if (error < 0)
        return error;
    writer->muxer->pb = writer->port.io;
    writer->muxer->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL; /* FLAC in MP4, until 6 */
    return 0;
}

int et_writer_open(et_writer **writer, const et_writer_settings *settings, double rate)
{
    et_av_start();
    et_writer *w = *writer = malloc(sizeof *w);
    if (!w)
        return ET_ERR_MEMORY;
    *w = (et_writer){.settings = *settings,
                     .live = true,
                     .rate = av_d2q(rate, TICKS_PER_SECOND),
                     .time_base = {1, TICKS_PER_SECOND},
                     .duration = 1 / rate,
                     .last_pts = -1};
    const char *name = w->settings.name = settings->name ? settings->name : settings->path;
    w->container = settings->format ? et_container_find(settings->format) : et_container_for(name);
    const int status = w->container
                           ? et_writer_check(w, open_muxer(w))
                           : et_fail(&settings->log, ET_ERR_ARGUMENT,
                                     "%s: not a kind of video or photo that we write", name);
    if (status)
        et_writer_close(writer);
    return status;
}

void et_writer_close(et_writer **writer)
{
    et_writer *w = *writer;
    if (!w)
        return;
    sws_freeContext(w->to_canvas);
    sws_freeContext(w->from_canvas);
    av_frame_free(&w->model);
    avcodec_free_context(&w->encoder);
    avformat_free_context(w->muxer);
    (void)et_port_close(&w->port);
    free(w);
    *writer = NULL;
}

static bool has_alpha(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA;
}

static int keep_icc_profile(AVFrame *to, const AVFrame *from)
{
    enum { SPACE_AT = 16 };
    const AVFrameSideData *profile = av_frame_get_side_data(from, AV_FRAME_DATA_ICC_PROFILE);
    if (!profile || profile->size < SPACE_AT + 4 ||
        memcmp(profile->data + SPACE_AT, "RGB ", 4) != 0)
        return 0;
    AVFrameSideData *copy = av_frame_new_side_data(to, profile->type, profile->size);
    if (!copy)
        return AVERROR(ENOMEM);
    memcpy(copy->data, profile->data, profile->size);
    return 0;
}

static int make_model(et_writer *writer, const et_picture *picture)
{
    const et_original *view = picture->owner;
    const et_codec *codec = writer->container->video;
    AVFrame *model = writer->model = av_frame_alloc();
    if (!model)
        return AVERROR(ENOMEM);
    const bool alpha = codec->pixels_with_alpha && has_alpha(view->decoded->format);
    model->format = alpha ? codec->pixels_with_alpha : codec->pixels;
    model->width = codec->even ? ET_MAX(picture->width & ~1, 2) : picture->width;
    model->height = codec->even ? ET_MAX(picture->height & ~1, 2) : picture->height;
    model->sample_aspect_ratio = av_d2q(picture->aspect, UINT8_MAX);
    et_av_inherit_colours(model, view->decoded);
    if (codec->range)
        model->color_range = codec->range;
    if (!writer->container->photo)
        return 0;
    model->colorspace = AVCOL_SPC_BT470BG; /* the only one that JPEG and WebP know */
    model->chroma_location = AVCHROMA_LOC_UNSPECIFIED;
    return keep_icc_profile(model, view->decoded);
}

static int open_encoder(et_writer *writer, const et_original *view)
{
    const et_container *container = writer->container;
    int error = et_codec_allocate(&writer->encoder, container->video, writer->model);
    if (error)
        return error;
    AVCodecContext *encoder = writer->encoder;
    if (container->hurried && writer->live)
        writer->rate = (AVRational){HURRIED_RATE, 1};
    if (!container->photo) {
        encoder->time_base = container->fixed_rate ? av_inv_q(writer->rate) : writer->time_base;
        encoder->framerate = writer->rate;
        encoder->thread_count = writer->settings.threads;
    }
    if (container->fixed_rate)
        encoder->max_b_frames = 0; /* AVI has no timestamps to put them in order by */
    const enum AVFieldOrder order = et_av_field_order(view->decoded);
    if (order != AV_FIELD_PROGRESSIVE && encoder->codec_id == AV_CODEC_ID_H264 &&
        !view->orientation && encoder->height % 4 == 0) {
        encoder->flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
        encoder->field_order = order;
        et_av_set_field_order(writer->model, order);
    }
    if (writer->muxer->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return et_codec_open(encoder, container->video, writer->live);
}

static int add_stream(et_writer *writer)
{
    AVStream *stream = avformat_new_stream(writer->muxer, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->time_base = writer->encoder->time_base;
    stream->avg_frame_rate = writer->rate;
    stream->sample_aspect_ratio = writer->encoder->sample_aspect_ratio;
    return avcodec_parameters_from_context(stream->codecpar, writer->encoder);
}

int et_writer_prepare(et_writer *writer, const et_frame *frame)
{
    int error = make_model(writer, &frame->picture);
    if (!error && !(error = open_encoder(writer, frame->picture.owner)))
        error = add_stream(writer);
    return et_writer_check(writer, error);
}

static int begin(et_writer *writer)
{
    /* MP4 in fragments needs no seeking and no growing index, and survives a crash. */
    if ((writer->live || !writer->port.io->seekable) && writer->muxer->oformat->priv_class)
        (void)av_opt_set(writer->muxer->priv_data, "movflags",
                         "frag_keyframe+delay_moov+default_base_moof+skip_trailer", 0);
    if (writer->live && !strcmp(writer->container->muxer, "nut"))
        (void)av_opt_set_int(writer->muxer->priv_data, "write_index", 0, 0);
    writer->muxer->flush_packets = writer->live;
    const int error = avformat_write_header(writer->muxer, NULL);
    writer->begun = error >= 0;
    return et_writer_check(writer, error);
}

static int write_packet(void *opaque, AVPacket *packet)
{
    const et_writer *writer = opaque;
    const AVRational time_base = writer->encoder->time_base;
    packet->duration = ET_MAX(llrint(writer->duration / av_q2d(time_base)), 1);
    av_packet_rescale_ts(packet, time_base, writer->muxer->streams[0]->time_base);
    return av_interleaved_write_frame(writer->muxer, packet);
}

/* A frame with the model's colours and other properties; or NULL. */
static AVFrame *new_frame(const et_writer *writer, enum AVPixelFormat format, int width, int height)
{
    AVFrame *frame = et_av_frame_new(format, width, height);
    if (frame && av_frame_copy_props(frame, writer->model) < 0)
        av_frame_free(&frame);
    return frame;
}

static enum AVPixelFormat canvas_format(const et_writer *writer)
{
    const enum AVPixelFormat format = writer->model->format;
    if (!(av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_RGB))
        return format;
    return has_alpha(format) ? AV_PIX_FMT_YUVA444P : AV_PIX_FMT_YUV444P;
}

/* ITU-R BT.2408 puts it at 203 nits. Full white would dazzle. */
static float paper_white(enum AVColorTransferCharacteristic curve)
{
    return curve == AVCOL_TRC_SMPTE2084 ? 0.58f : curve == AVCOL_TRC_ARIB_STD_B67 ? 0.75f : 1;
}

static int paint(const et_writer *writer, AVFrame *pixels, const et_frame *frame)
{
    /* Players take an untagged picture's matrix from its size. */
    const AVLumaCoefficients *luma = av_csp_luma_coeffs_from_avcsp(pixels->colorspace);
    if (!luma)
        luma = av_csp_luma_coeffs_from_avcsp(pixels->height > TALLEST_SD ? AVCOL_SPC_BT709
                                                                         : AVCOL_SPC_SMPTE170M);
    et_canvas canvas = {
        .number = frame->number,
        .time = frame->time,
        .width = pixels->width,
        .height = pixels->height,
        .aspect = frame->picture.aspect,
        .planes = {pixels->data[0], pixels->data[1], pixels->data[2]},
        .strides = {pixels->linesize[0], pixels->linesize[1], pixels->linesize[2]},
        .chroma_shift = av_pix_fmt_desc_get(pixels->format)->log2_chroma_w,
        .full_range = pixels->color_range == AVCOL_RANGE_JPEG,
        .kr = (float)av_q2d(luma->cr),
        .kb = (float)av_q2d(luma->cb),
        .white = paper_white(pixels->color_trc),
    };
    return writer->settings.paint ? writer->settings.paint(writer->settings.opaque, &canvas)
                                  : ET_OK;
}

/* Makes whatever is painted opaque, or a cover would keep the outline of what it hides. */
static int paint_over_alpha(const et_writer *writer, AVFrame *pixels, const et_frame *frame)
{
    AVFrame *before = new_frame(writer, pixels->format, pixels->width, pixels->height);
    if (!before)
        return ET_ERR_MEMORY;
    av_frame_copy(before, pixels);
    const int status = paint(writer, pixels, frame);
    for (ptrdiff_t y = 0; y < pixels->height; y++)
        for (ptrdiff_t x = 0; x < pixels->width; x++) {
            const ptrdiff_t at = y * pixels->linesize[0] + x;
            if (pixels->data[0][at] != before->data[0][at])
                pixels->data[3][y * pixels->linesize[3] + x] = UINT8_MAX;
        }
    av_frame_free(&before);
    return status;
}

/* Scales a frame of another size into the middle of a black one, keeping its shape. */
static int letterbox(et_writer *writer, AVFrame *to, const AVFrame *from, double aspect)
{
    const double wider = aspect * from->width / from->height /
                         (av_q2d(to->sample_aspect_ratio) * to->width / to->height);
    const int left = (int)(to->width * (1 - fmin(wider, 1)) / 4) * 2;
    const int top = (int)(to->height * (1 - fmin(1 / wider, 1)) / 4) * 2;
    if (!left && !top)
        return et_av_convert(to, from, &writer->from_canvas);
    AVFrame *inner = new_frame(writer, to->format, to->width - 2 * left, to->height - 2 * top);
    const int error = inner ? et_av_convert(inner, from, &writer->from_canvas) : AVERROR(ENOMEM);
    const ptrdiff_t strides[4] = {to->linesize[0], to->linesize[1], to->linesize[2]};
    av_image_fill_black(to->data, strides, to->format, to->color_range, to->width, to->height);
    for (int i = 0; !error && i < 3; i++) {
        const int shift = i > 0; /* all video is 4:2:0 */
        av_image_copy_plane(to->data[i] + (top >> shift) * strides[i] + (left >> shift),
                            to->linesize[i], inner->data[i], inner->linesize[i],
                            AV_CEIL_RSHIFT(inner->width, shift),
                            AV_CEIL_RSHIFT(inner->height, shift));
    }
    av_frame_free(&inner);
    return error;
}

/* Brings a canvas to the encoder's size and format. An odd last row or column is cut off. */
static int fit(et_writer *writer, AVFrame **canvas, double aspect)
{
    const AVFrame *model = writer->model;
    AVFrame *from = *canvas;
    from->width -= from->width == model->width + 1;
    from->height -= from->height == model->height + 1;
    if (from->width == model->width && from->height == model->height &&
        from->format == model->format)
        return 0;
    *canvas = new_frame(writer, model->format, model->width, model->height);
    int error = AVERROR(ENOMEM);
    if (*canvas)
        error = writer->container->photo ? et_av_convert(*canvas, from, &writer->from_canvas)
                                         : letterbox(writer, *canvas, from, aspect);
    av_frame_free(&from);
    return error;
}

static int encode(et_writer *writer, AVFrame **canvas, const et_frame *frame)
{
    const int error = fit(writer, canvas, frame->picture.aspect);
    if (error)
        return error;
    const int64_t pts = llrint((frame->time - writer->start) / av_q2d(writer->encoder->time_base));
    /* At least one tick of the muxer's own clock, which may be the coarser. */
    const int64_t step = av_rescale_q_rnd(1, writer->muxer->streams[0]->time_base,
                                          writer->encoder->time_base, AV_ROUND_UP);
    writer->last_pts = writer->last_pts < 0 ? ET_MAX(pts, 0) : ET_MAX(pts, writer->last_pts + step);
    (*canvas)->pts = writer->last_pts;
    return et_codec_encode(writer->encoder, *canvas, write_packet, writer);
}

int et_writer_send(et_writer *writer, const et_frame *frame)
{
    const et_picture *picture = &frame->picture;
    if (writer->container->photo && writer->begun)
        return et_fail(&writer->settings.log, ET_ERR_ARGUMENT,
                       "%s: a photo cannot hold a video; name a video file, such as .mp4",
                       writer->settings.name);
    int status = writer->model ? ET_OK : et_writer_prepare(writer, frame);
    if (status || (!writer->begun && (status = begin(writer))))
        return status;
    AVFrame *canvas = new_frame(writer, canvas_format(writer), picture->width, picture->height);
    if (!canvas)
        return ET_ERR_MEMORY;
    status = et_writer_check(writer, et_view_copy(canvas, picture->owner, &writer->to_canvas));
    if (!status)
        status = (has_alpha(canvas->format) ? paint_over_alpha : paint)(writer, canvas, frame);
    if (!status)
        status = et_writer_check(writer, encode(writer, &canvas, frame));
    av_frame_free(&canvas);
    return status;
}

int et_writer_finish(et_writer *writer)
{
    if (!writer->begun)
        return ET_OK;
    int error = et_codec_encode(writer->encoder, NULL, write_packet, writer);
    if (error >= 0)
        error = av_write_trailer(writer->muxer);
    return et_writer_check(writer, error < 0 ? error : writer->port.io->error);
}
