/* The second pass: a decoder's frames and sound go to a writer. */
#include "base/log.h"
#include "video/decoder.h"
#include "video/encoder.h"
#include "video/sound.h"

#define AUDIO_LAG 2.0 /* seconds by which a file may store sound after its picture */

typedef struct pass {
    et_decoder decoder;
    et_writer *writer;
    et_sound **sounds; /* for each stream of the input; NULL where there is none */
    int stream_count;
} pass;

static int open_sounds(pass *p)
{
    const et_demuxer *input = &p->decoder.input;
    if (input->still || p->writer->container->photo)
        return ET_OK;
    if (!(p->sounds = calloc(input->format->nb_streams, sizeof(et_sound *))))
        return ET_ERR_MEMORY;
    p->stream_count = (int)input->format->nb_streams;
    for (int i = 0; i < p->stream_count; i++) {
        const AVStream *source = input->format->streams[i];
        if (source->codecpar->codec_type != AVMEDIA_TYPE_AUDIO)
            continue;
        const int error =
            et_sound_open(&p->sounds[i], source, p->writer->muxer, p->writer->container);
        if (error == AVERROR_DECODER_NOT_FOUND) {
            et_sound_close(&p->sounds[i]);
            et_say(&p->writer->settings.log, ET_LOG_WARNING,
                   "%s: cannot hold the sound in stream %d (%s) of %s", p->writer->settings.name, i,
                   avcodec_get_name(source->codecpar->codec_id), input->name);
        } else if (error < 0) {
            return et_writer_check(p->writer, error);
        }
    }
    return ET_OK;
}

static bool is_heard(const pass *p, const AVPacket *packet)
{
    const et_demuxer *input = &p->decoder.input;
    if (packet->stream_index >= p->stream_count || !p->sounds[packet->stream_index])
        return false;
    const double time =
        et_demuxer_time(input, input->format->streams[packet->stream_index], packet->pts);
    return !(input->settings.start > 0 && time < p->writer->start) &&
           !(input->settings.end > 0 && time >= input->settings.end);
}

/* Writes the sound that the decoder has come across. */
static int carry_sound(pass *p)
{
    et_demuxer *input = &p->decoder.input;
    AVPacket *packet = p->decoder.packet;
    const double zero = (isnan(input->origin) ? 0 : input->origin) + p->writer->start;
    int error = 0;
    while (error >= 0 && et_packets_pop(&input->audio, packet)) {
        if (is_heard(p, packet))
            error = et_sound_send(p->sounds[packet->stream_index], packet, zero);
        av_packet_unref(packet);
    }
    return et_writer_check(p->writer, error);
}

static int finish(pass *p)
{
    et_demuxer *input = &p->decoder.input;
    AVPacket *packet = p->decoder.packet;
    for (bool more = p->stream_count; more && et_demuxer_read(input, packet);) {
        more = et_demuxer_time(input, input->video, packet->pts) < input->settings.end + AUDIO_LAG;
        av_packet_unref(packet);
    }
    int status = carry_sound(p);
    for (int i = 0; !status && i < p->stream_count; i++)
        if (p->sounds[i])
            status = et_writer_check(p->writer, et_sound_finish(p->sounds[i]));
    return status ? status : et_writer_finish(p->writer);
}

static int begin(pass *p, const et_frame *first)
{
    const et_demuxer *input = &p->decoder.input;
    et_writer *writer = p->writer;
    writer->live = false;
    writer->rate = p->decoder.rate;
    if (!input->still)
        writer->time_base = input->video->time_base;
    if (input->settings.start > 0)
        writer->start = first->time;
    const int status = et_writer_prepare(writer, first);
    return status ? status : open_sounds(p);
}

static int write_frames(pass *p)
{
    et_writer *writer = p->writer;
    et_frame frame;
    int ending;
    while (!(ending = et_decoder_next(&p->decoder, &frame))) {
        int status = writer->begun ? ET_OK : begin(p, &frame);
        writer->duration = p->decoder.duration;
        if (!status && !(status = et_writer_send(writer, &frame)))
            status = carry_sound(p);
        et_picture_release(&frame.picture);
        if (status)
            return status;
    }
    if (ending != ET_END && ending != ET_ERR_DAMAGED && ending != ET_ERR_STOPPED)
        return ending;
    if (!writer->begun && ending != ET_ERR_STOPPED)
        return et_fail(&writer->settings.log, ET_ERR_ARGUMENT,
                       "%s: %s has no frame in that range of time", writer->settings.name,
                       p->decoder.input.name);
    const int status = writer->begun ? finish(p) : ET_OK;
    return status || ending == ET_END ? status : ending;
}

int et_rewrite(const et_reader_settings *input, const et_writer_settings *output)
{
    et_reader_settings settings = *input;
    settings.may_skip = false;
    pass p = {0};
    int status = et_decoder_open(&p.decoder, &settings, true);
    p.decoder.damage_is_known = true;
    if (!status && !(status = et_writer_open(&p.writer, output, p.decoder.facts.rate)))
        status = write_frames(&p);
    for (int i = 0; i < p.stream_count; i++)
        et_sound_close(&p.sounds[i]);
    free((void *)p.sounds);
    et_writer_close(&p.writer);
    et_decoder_close(&p.decoder);
    return status;
}
