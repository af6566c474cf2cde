#include "video/container.h"

#include "base/util.h"

#include <libavutil/avstring.h>

static const et_codec h264 = {
    .encoder = "libx264",
    .options = "preset=veryfast:crf=20",
    .live_options = "tune=zerolatency:g=60",
    .pixels = AV_PIX_FMT_YUV420P,
    .even = true,
};
static const et_codec vp9 = {
    .encoder = "libvpx-vp9",
    .options = "deadline=realtime:cpu-used=8:row-mt=1:crf=28:b=0",
    .live_options = "lag-in-frames=0:g=60",
    .pixels = AV_PIX_FMT_YUV420P,
};
static const et_codec raw = {
    .encoder = "rawvideo", .pixels = AV_PIX_FMT_YUV420P, .range = AVCOL_RANGE_MPEG};
static const et_codec wrapped = {.encoder = "wrapped_avframe", .pixels = AV_PIX_FMT_YUV420P};
static const et_codec jpeg = {
    .encoder = "mjpeg",
    .options = "qmin=2:qmax=2",
    .pixels = AV_PIX_FMT_YUVJ420P,
    .range = AVCOL_RANGE_JPEG,
};
static const et_codec png = {
    .encoder = "png",
    .options = "pred=paeth:compression_level=3",
    .pixels = AV_PIX_FMT_RGB24,
    .pixels_with_alpha = AV_PIX_FMT_RGBA,
    .range = AVCOL_RANGE_JPEG,
};
static const et_codec tiff = {
    .encoder = "tiff",
    .options = "compression_algo=deflate",
    .pixels = AV_PIX_FMT_RGB24,
    .pixels_with_alpha = AV_PIX_FMT_RGBA,
    .range = AVCOL_RANGE_JPEG,
};
static const et_codec bmp = {
    .encoder = "bmp", .pixels = AV_PIX_FMT_BGR24, .range = AVCOL_RANGE_JPEG};
static const et_codec webp = {
    .encoder = "libwebp",
    .options = "quality=90",
    .pixels = AV_PIX_FMT_YUV420P,
    .pixels_with_alpha = AV_PIX_FMT_YUVA420P,
    .range = AVCOL_RANGE_MPEG,
};

#define MPEG_AUDIO "aac,mp3,ac3,eac3"
#define PCM_AUDIO "pcm_s16le,pcm_s24le,pcm_s32le,pcm_f32le"

static const et_container containers[] = {
    {"mp4,m4v", "mp4", &h264, MPEG_AUDIO ",alac,flac,opus", .audio_encoder = "aac"},
    {"mov", "mov", &h264, MPEG_AUDIO ",alac,pcm_s16be,pcm_s24be," PCM_AUDIO,
     .audio_encoder = "aac"},
    {"mkv", "matroska", &h264, .audio_encoder = "aac"},
    {"webm", "webm", &vp9, "opus,vorbis", .audio_encoder = "libopus"},
    {"ts", "mpegts", &h264, MPEG_AUDIO ",mp2,opus", .audio_encoder = "aac"},
    {"avi", "avi", &h264, "mp3,ac3," PCM_AUDIO, .audio_encoder = "ac3", .fixed_rate = true},
    {"nut", "nut", &raw, "mp3,ac3,flac,opus," PCM_AUDIO, .audio_encoder = "aac"},
    {"y4m", "yuv4mpegpipe", &wrapped, .fixed_rate = true},
    {"preview", "yuv4mpegpipe", &wrapped, .fixed_rate = true, .hurried = true},
    {"jpg,jpeg", "image2pipe", &jpeg, .photo = true},
    {"png", "image2pipe", &png, .photo = true},
    {"tif,tiff", "image2pipe", &tiff, .photo = true},
    {"bmp", "image2pipe", &bmp, .photo = true},
    {"webp", "image2pipe", &webp, .photo = true},
};

const et_container *et_container_find(const char *extension)
{
    for (int i = 0; i < ET_COUNT(containers); i++)
        if (*extension && av_match_name(extension, containers[i].extensions))
            return &containers[i];
    return NULL;
}

const et_container *et_container_for(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot ? et_container_find(dot + 1) : NULL;
}

int et_codec_allocate(AVCodecContext **encoder, const et_codec *codec, const AVFrame *model)
{
    const AVCodec *kind = avcodec_find_encoder_by_name(codec->encoder);
    if (!kind)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *e = *encoder = avcodec_alloc_context3(kind);
    if (!e)
        return AVERROR(ENOMEM);
    e->width = model->width;
    e->height = model->height;
    e->pix_fmt = model->format;
    e->sample_aspect_ratio = model->sample_aspect_ratio;
    e->color_range = model->color_range;
    e->color_primaries = model->color_primaries;
    e->color_trc = model->color_trc;
    e->colorspace = model->colorspace;
    e->chroma_sample_location = model->chroma_location;
    e->time_base = (AVRational){1, 1};
    return 0;
}

int et_codec_open(AVCodecContext *encoder, const et_codec *codec, bool live)
{
    AVDictionary *options = NULL;
    int error = av_dict_parse_string(&options, codec->options, "=", ":", 0);
    if (!error && live)
        error = av_dict_parse_string(&options, codec->live_options, "=", ":", 0);
    if (!error)
        error = avcodec_open2(encoder, NULL, &options);
    av_dict_free(&options);
    return error;
}

int et_codec_encode(AVCodecContext *encoder, const AVFrame *frame,
                    int (*take)(void *opaque, AVPacket *packet), void *opaque)
{
    AVPacket *packet = av_packet_alloc();
    int error = packet ? avcodec_send_frame(encoder, frame) : AVERROR(ENOMEM);
    while (error >= 0 && (error = avcodec_receive_packet(encoder, packet)) >= 0)
        error = take(opaque, packet);
    av_packet_free(&packet);
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF ? 0 : error;
}
