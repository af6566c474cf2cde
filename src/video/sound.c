#include "video/sound.h"

#include "base/util.h"

#include <libavutil/audio_fifo.h>
#include <libavutil/avstring.h>
#include <libswresample/swresample.h>

enum { BITS_PER_CHANNEL = 96000, MOST_CHANNELS = 6 };

#define LONGEST_DRIFT 0.05 /* seconds between the samples' count and their timestamps */

struct et_sound {
    const AVStream *source;
    AVFormatContext *muxer;
    AVStream *stream;
    int64_t last_dts;
    /* For a track that is re-encoded. */
    AVCodecContext *decoder, *encoder;
    SwrContext *resampler;
    AVAudioFifo *samples;
    int64_t next_pts; /* of the first of `samples` */
    AVFrame *decoded;
};

static bool can_copy(const et_sound *sound, const et_container *container)
{
    const enum AVCodecID codec = sound->source->codecpar->codec_id;
    if (container->audio_copied)
        return av_match_name(avcodec_get_name(codec), container->audio_copied);
    return avformat_query_codec(sound->muxer->oformat, codec, FF_COMPLIANCE_NORMAL) == 1;
}

static int open_decoder(et_sound *sound)
{
    const AVCodec *kind = avcodec_find_decoder(sound->source->codecpar->codec_id);
    if (!kind)
        return AVERROR_DECODER_NOT_FOUND;
    sound->decoder = avcodec_alloc_context3(kind);
    if (!sound->decoder || avcodec_parameters_to_context(sound->decoder, sound->source->codecpar))
        return AVERROR(ENOMEM);
    sound->decoder->pkt_timebase = sound->source->time_base;
    return avcodec_open2(sound->decoder, kind, NULL) < 0 ? AVERROR_DECODER_NOT_FOUND : 0;
}

static int open_encoder(et_sound *sound, const char *name)
{
    const AVCodecParameters *source = sound->source->codecpar;
    const AVCodec *kind = avcodec_find_encoder_by_name(name);
    if (!kind)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *encoder = sound->encoder = avcodec_alloc_context3(kind);
    if (!encoder)
        return AVERROR(ENOMEM);
    const bool opus = kind->id == AV_CODEC_ID_OPUS;
    const int channels = ET_MIN(source->ch_layout.nb_channels, MOST_CHANNELS);
    av_channel_layout_default(&encoder->ch_layout, channels < 3 ? channels : MOST_CHANNELS);
    encoder->sample_fmt = opus ? AV_SAMPLE_FMT_FLT : AV_SAMPLE_FMT_FLTP;
    encoder->sample_rate = source->sample_rate == 44100 && !opus ? 44100 : 48000;
    encoder->time_base = (AVRational){1, encoder->sample_rate};
    encoder->bit_rate = (int64_t)BITS_PER_CHANNEL * channels;
    if (sound->muxer->oformat->flags & AVFMT_GLOBALHEADER)
        encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    sound->resampler = swr_alloc();
    sound->samples = av_audio_fifo_alloc(encoder->sample_fmt, encoder->ch_layout.nb_channels, 1);
    sound->decoded = av_frame_alloc();
    if (!sound->resampler || !sound->samples || !sound->decoded)
        return AVERROR(ENOMEM);
    return avcodec_open2(encoder, kind, NULL);
}

static int add_stream(et_sound *sound)
{
    AVStream *stream = sound->stream = avformat_new_stream(sound->muxer, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    int error = sound->encoder ? avcodec_parameters_from_context(stream->codecpar, sound->encoder)
                               : avcodec_parameters_copy(stream->codecpar, sound->source->codecpar);
    stream->codecpar->codec_tag = 0;
    stream->time_base = (AVRational){1, stream->codecpar->sample_rate};
    stream->disposition = sound->source->disposition;
    const AVDictionaryEntry *language = av_dict_get(sound->source->metadata, "language", NULL, 0);
    if (error >= 0 && language)
        error = av_dict_set(&stream->metadata, "language", language->value, 0);
    return error;
}

int et_sound_open(et_sound **sound, const AVStream *source, AVFormatContext *muxer,
                  const et_container *container)
{
    if (!container->audio_encoder || source->codecpar->sample_rate <= 0 ||
        source->codecpar->ch_layout.nb_channels <= 0)
        return AVERROR_DECODER_NOT_FOUND;
    et_sound *s = *sound = malloc(sizeof *s);
    if (!s)
        return AVERROR(ENOMEM);
    *s = (et_sound){
        .source = source, .muxer = muxer, .last_dts = INT64_MIN, .next_pts = AV_NOPTS_VALUE};
    int error = 0;
    if (!can_copy(s, container) && !(error = open_decoder(s)))
        error = open_encoder(s, container->audio_encoder);
    return error ? error : add_stream(s);
}

void et_sound_close(et_sound **sound)
{
    et_sound *s = *sound;
    if (!s)
        return;
    avcodec_free_context(&s->decoder);
    avcodec_free_context(&s->encoder);
    swr_free(&s->resampler);
    av_audio_fifo_free(s->samples);
    av_frame_free(&s->decoded);
    free(s);
    *sound = NULL;
}

/* Muxers refuse a packet that overlaps those before it, as some do where recordings are joined. */
static int write_packet(void *opaque, AVPacket *packet)
{
    et_sound *sound = opaque;
    av_packet_rescale_ts(packet,
                         sound->encoder ? sound->encoder->time_base : sound->source->time_base,
                         sound->stream->time_base);
    if (packet->dts == AV_NOPTS_VALUE || packet->dts <= sound->last_dts)
        return 0;
    sound->last_dts = packet->pts = packet->dts;
    packet->stream_index = sound->stream->index;
    return av_interleaved_write_frame(sound->muxer, packet);
}

/* A frame in the encoder's layout, without samples yet; or NULL. */
static AVFrame *new_frame(const AVCodecContext *encoder)
{
    AVFrame *frame = av_frame_alloc();
    if (frame) {
        frame->format = encoder->sample_fmt;
        frame->sample_rate = encoder->sample_rate;
        frame->ch_layout = encoder->ch_layout;
    }
    return frame;
}

static int encode_samples(et_sound *sound, int fewest)
{
    int error = 0;
    while (error >= 0 && av_audio_fifo_size(sound->samples) >= fewest) {
        AVFrame *frame = new_frame(sound->encoder);
        if (!frame)
            return AVERROR(ENOMEM);
        frame->nb_samples = ET_MIN(av_audio_fifo_size(sound->samples), sound->encoder->frame_size);
        frame->pts = sound->next_pts;
        sound->next_pts += frame->nb_samples;
        if ((error = av_frame_get_buffer(frame, 0)) >= 0) {
            av_audio_fifo_read(sound->samples, (void **)frame->extended_data, frame->nb_samples);
            error = et_codec_encode(sound->encoder, frame, write_packet, sound);
        }
        av_frame_free(&frame);
    }
    return error;
}

/* Follows the timestamps over a gap. Returns false for samples that have been heard already. */
static bool synchronise(et_sound *sound)
{
    const int64_t pts = sound->decoded->best_effort_timestamp;
    if (pts == AV_NOPTS_VALUE)
        return sound->next_pts != AV_NOPTS_VALUE;
    const int64_t first = av_rescale_q(pts, sound->source->time_base, sound->encoder->time_base) -
                          av_audio_fifo_size(sound->samples);
    const double drift = ((double)first - (double)sound->next_pts) / sound->encoder->sample_rate;
    if (drift > LONGEST_DRIFT)
        sound->next_pts = first;
    return drift > -LONGEST_DRIFT;
}

static int resample(et_sound *sound)
{
    AVFrame *from = sound->decoded, *to = new_frame(sound->encoder);
    if (!to)
        return AVERROR(ENOMEM);
    if (from->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&from->ch_layout, from->ch_layout.nb_channels);
    int error = swr_convert_frame(sound->resampler, to, from);
    if (error == AVERROR_INPUT_CHANGED) {
        swr_close(sound->resampler);
        error = swr_convert_frame(sound->resampler, to, from);
    }
    if (error >= 0)
        error = av_audio_fifo_write(sound->samples, (void **)to->extended_data, to->nb_samples);
    av_frame_free(&to);
    return error;
}

/* A packet that does not decode leaves a gap. */
static int transcode(et_sound *sound, const AVPacket *packet)
{
    int error =
        avcodec_send_packet(sound->decoder, packet) == AVERROR(ENOMEM) ? AVERROR(ENOMEM) : 0;
    while (error >= 0 && avcodec_receive_frame(sound->decoder, sound->decoded) >= 0)
        if (synchronise(sound) && (error = resample(sound)) >= 0)
            error = encode_samples(sound, sound->encoder->frame_size);
    return error;
}

int et_sound_send(et_sound *sound, AVPacket *packet, double zero)
{
    const int64_t ticks = llrint(zero / av_q2d(sound->source->time_base));
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts = av_sat_sub64(packet->pts, ticks);
    packet->dts = packet->pts;
    return sound->encoder ? transcode(sound, packet) : write_packet(sound, packet);
}

int et_sound_finish(et_sound *sound)
{
    if (!sound->encoder)
        return 0;
    int error = transcode(sound, NULL);
    if (error >= 0)
        error = encode_samples(sound, 1);
    return error < 0 ? error : et_codec_encode(sound->encoder, NULL, write_packet, sound);
}
