#include <eigentrack/image.h>

#include "base/atomic.h"
#include "base/log.h"
#include "video/container.h"
#include "video/decoder.h"
#include "video/jpeg.h"

#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>

static const enum AVPixelFormat layouts[] = {
    [ET_PIXELS_GREY] = AV_PIX_FMT_GRAY8, [ET_PIXELS_RGB] = AV_PIX_FMT_RGB24,
    [ET_PIXELS_BGR] = AV_PIX_FMT_BGR24,  [ET_PIXELS_YUV420] = AV_PIX_FMT_YUV420P,
    [ET_PIXELS_NV12] = AV_PIX_FMT_NV12,
};

static int pack(et_image *image, const et_picture *picture, et_pixel_format format)
{
    const int stride = picture->width * (format == ET_PIXELS_GREY ? 1 : 3);
    AVFrame *frame = et_av_frame_new(layouts[format], picture->width, picture->height);
    uint8_t *pixels = malloc((size_t)stride * (size_t)picture->height);
    struct SwsContext *converter = NULL;
    const int error =
        frame && pixels ? et_view_copy(frame, picture->owner, &converter) : AVERROR(ENOMEM);
    if (error) {
        free(pixels);
    } else {
        av_image_copy_plane(pixels, stride, frame->data[0], frame->linesize[0], stride,
                            picture->height);
        *image = (et_image){format, picture->width, picture->height, {pixels}, {stride}};
    }
    sws_freeContext(converter);
    av_frame_free(&frame);
    return error;
}

int et_image_read(et_image *image, const char *path, et_pixel_format format, const et_log *log)
{
    *image = (et_image){0};
    if (format != ET_PIXELS_GREY && format != ET_PIXELS_RGB && format != ET_PIXELS_BGR)
        return et_fail(log, ET_ERR_ARGUMENT, "%s: an image is read as grey, RGB or BGR", path);
    const et_reader_settings settings = {.input = path, .log = log ? *log : (et_log){0}};
    et_decoder decoder;
    et_frame frame;
    int status = et_decoder_open(&decoder, &settings, false);
    if (!status && !(status = et_decoder_next(&decoder, &frame))) {
        status = et_av_fail(log, pack(image, &frame.picture, format), path, "cannot convert");
        et_picture_release(&frame.picture);
    }
    et_decoder_close(&decoder);
    return status;
}

void et_image_free(et_image *image)
{
    free((void *)image->data[0]);
    *image = (et_image){0};
}

/* It serves for PNG too. */
struct et_jpeg_encoder {
    const et_codec *codec;
    AVCodecContext *context;
    struct SwsContext *converter;
    AVPacket *packet;
    int64_t count;
};

static int open_encoder(et_jpeg_encoder **encoder, const char *extension)
{
    et_av_start();
    et_jpeg_encoder *e = *encoder = calloc(1, sizeof *e);
    if (!e || !(e->packet = av_packet_alloc())) {
        et_jpeg_close(encoder);
        return ET_ERR_MEMORY;
    }
    e->codec = et_container_find(extension)->video;
    return ET_OK;
}

int et_jpeg_open(et_jpeg_encoder **encoder)
{
    return open_encoder(encoder, "jpg");
}

void et_jpeg_close(et_jpeg_encoder **encoder)
{
    et_jpeg_encoder *e = *encoder;
    if (!e)
        return;
    avcodec_free_context(&e->context);
    sws_freeContext(e->converter);
    av_packet_free(&e->packet);
    free(e);
    *encoder = NULL;
}

/* swscale reads beyond the rows that it is given, so they are first copied to padded ones. */
static AVFrame *copy_image(const et_image *image)
{
    AVFrame *frame = et_av_frame_new(layouts[image->format], image->width, image->height);
    const uint8_t *data[4] = {image->data[0], image->data[1], image->data[2]};
    const int strides[4] = {image->stride[0], image->stride[1], image->stride[2]};
    if (frame)
        av_image_copy(frame->data, frame->linesize, data, strides, frame->format, image->width,
                      image->height);
    return frame;
}

static int encode(et_jpeg_encoder *e, AVFrame *frame)
{
    int error = 0;
    if (!e->context || e->context->width != frame->width || e->context->height != frame->height) {
        avcodec_free_context(&e->context);
        if (!(error = et_codec_allocate(&e->context, e->codec, frame)))
            error = et_codec_open(e->context, e->codec, false);
    }
    frame->pts = e->count++;
    if (!error && !(error = avcodec_send_frame(e->context, frame)))
        error = avcodec_receive_packet(e->context, e->packet);
    if (error)
        avcodec_free_context(&e->context);
    return error;
}

int et_jpeg_encode(et_jpeg_encoder *encoder, const et_image *image, const uint8_t **bytes,
                   size_t *size)
{
    if (image->width < 1 || image->height < 1 || (unsigned)image->format >= ET_COUNT(layouts))
        return ET_ERR_ARGUMENT;
    const bool grey_png =
        image->format == ET_PIXELS_GREY && !strcmp(encoder->codec->encoder, "png");
    AVFrame *from = copy_image(image);
    AVFrame *to = et_av_frame_new(grey_png ? AV_PIX_FMT_GRAY8 : encoder->codec->pixels,
                                  image->width, image->height);
    int error = AVERROR(ENOMEM);
    if (from && to) {
        to->color_range = AVCOL_RANGE_JPEG;
        if (!(error = et_av_convert(to, from, &encoder->converter)))
            error = encode(encoder, to);
    }
    av_frame_free(&from);
    av_frame_free(&to);
    *bytes = encoder->packet->data;
    *size = (size_t)encoder->packet->size;
    return et_av_status(error, ET_ERR_ARGUMENT);
}

int et_image_encode(const et_image *image, et_image_codec codec, uint8_t **bytes, size_t *size)
{
    et_jpeg_encoder *encoder;
    const uint8_t *encoded;
    *bytes = NULL;
    int status = open_encoder(&encoder, codec == ET_IMAGE_PNG ? "png" : "jpg");
    if (!status && !(status = et_jpeg_encode(encoder, image, &encoded, size))) {
        if ((*bytes = malloc(*size)))
            memcpy(*bytes, encoded, *size);
        else
            status = ET_ERR_MEMORY;
    }
    et_jpeg_close(&encoder);
    return status;
}

int et_image_write(const et_image *image, const char *path, const et_log *log)
{
    const bool png = av_match_ext(path, "png");
    if (!png && !av_match_ext(path, "jpg,jpeg"))
        return et_fail(log, ET_ERR_ARGUMENT, "%s: the name must end in .png or .jpg", path);
    uint8_t *bytes;
    size_t size;
    int status = et_image_encode(image, png ? ET_IMAGE_PNG : ET_IMAGE_JPEG, &bytes, &size);
    if (!status)
        status = et_atomic_save(path, bytes, size, 0666, true, log);
    else if (status != ET_ERR_MEMORY)
        et_say(log, ET_LOG_ERROR, "%s: cannot encode a %dx%d image", path, image->width,
               image->height);
    free(bytes);
    return status;
}
