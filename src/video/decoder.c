#include "video/decoder.h"

#include "base/log.h"
#include "video/heif.h"
#include "video/seek.h"

#include <libswscale/swscale.h>
#include <math.h>

#define LONGEST_LAG 1.0     /* seconds */
#define KEY_FRAME_WAIT 10.0 /* some streams never have another */
#define FULL_HD (1920 * 1088)

enum { MOST_THREADS = 16, USUAL_RATE = 25, HIGHEST_RATE = 1000 };

static int open_codec(et_decoder *decoder)
{
    const et_demuxer *input = &decoder->input;
    const AVCodecParameters *parameters = input->video->codecpar;
    const AVCodec *kind = avcodec_find_decoder(parameters->codec_id);
    if (!kind)
        return et_fail(&input->settings.log, ET_ERR_FORMAT, "%s: FFmpeg has no decoder for %s",
                       input->name,
                       parameters->codec_id ? avcodec_get_name(parameters->codec_id) : "it");
    AVCodecContext *codec = decoder->codec = avcodec_alloc_context3(kind);
    if (!codec || avcodec_parameters_to_context(codec, parameters) < 0)
        return ET_ERR_MEMORY;
    codec->pkt_timebase = input->video->time_base;
    codec->max_pixels = ET_MAX_PIXELS;
    codec->thread_count = input->still ? 1 : ET_CLAMP(input->settings.threads, 1, MOST_THREADS);
    if (input->settings.live) /* each further thread adds a frame of delay */
        codec->thread_count =
            (int64_t)codec->width * codec->height > FULL_HD ? ET_MIN(codec->thread_count, 3) : 1;
    et_skipper_start(&decoder->skipper, parameters);
    return et_av_fail(&input->settings.log, avcodec_open2(codec, kind, NULL), input->name,
                      "cannot decode");
}

static bool wanted(const et_decoder *decoder, double time)
{
    const et_reader_settings *settings = &decoder->input.settings;
    return time >= settings->start && !(settings->end > 0 && time >= settings->end);
}

/* Until the first frame, a recording that starts between two key frames fails without harm. */
static void note_error(et_decoder *decoder, int error)
{
    if (error == AVERROR(ENOMEM))
        decoder->input.ending = error;
    else if (error < 0 && decoder->facts.width)
        decoder->input.damaged = true;
}

static bool drops(et_decoder *decoder, const AVPacket *packet)
{
    if (!decoder->input.settings.live || !decoder->started)
        return false;
    decoder->behind -= 1 / decoder->facts.rate;
    const bool can_resume = packet->flags & AV_PKT_FLAG_KEY || decoder->behind < -KEY_FRAME_WAIT;
    decoder->catching_up = decoder->behind > LONGEST_LAG || (decoder->catching_up && !can_resume);
    if (!decoder->catching_up)
        decoder->behind = fmax(decoder->behind, 0);
    decoder->number += decoder->catching_up;
    decoder->dropped += decoder->catching_up;
    return decoder->catching_up;
}

static void feed(et_decoder *decoder)
{
    et_demuxer *input = &decoder->input;
    AVPacket *packet = decoder->packet;
    if (!et_demuxer_read(input, packet)) {
        note_error(decoder, avcodec_send_packet(decoder->codec, NULL));
        return;
    }
    if (input->still)
        decoder->tagged = et_exif_orientation(packet->data, (size_t)packet->size);
    const double time = et_demuxer_time(input, input->video, packet->pts);
    const double began = et_now();
    if (!drops(decoder, packet) &&
        !et_skipper_skips(&decoder->skipper, packet, wanted(decoder, time) ? time : NAN,
                          input->settings.may_skip))
        note_error(decoder, avcodec_send_packet(decoder->codec, packet));
    decoder->behind += et_now() - began;
    av_packet_unref(packet);
}

/* Fills `held`, or returns false at the end. */
static bool decode(et_decoder *decoder)
{
    AVFrame *frame = decoder->held;
    for (int failures = 0; decoder->codec && failures < 4 * MOST_THREADS;) {
        const int error = avcodec_receive_frame(decoder->codec, frame);
        if (error == AVERROR_EOF)
            break;
        if (error == AVERROR(EAGAIN)) {
            failures = 0;
            feed(decoder);
        } else if (error < 0) {
            failures++;
            note_error(decoder, error);
        } else if (frame->pts != AV_NOPTS_VALUE && frame->pts < decoder->first_pts) {
            av_frame_unref(frame);
        } else {
            decoder->input.damaged |= frame->decode_error_flags != 0;
            return true;
        }
    }
    return false;
}

static int explain_end(const et_decoder *decoder)
{
    const et_demuxer *input = &decoder->input;
    const et_log *log = &input->settings.log;
    const int cause = input->ending == AVERROR(EPIPE) ? AVERROR(EIO) : input->ending;
    const bool read_failed = !input->port.io || input->port.io->error || cause == AVERROR_EXIT ||
                             cause == AVERROR(ENOMEM);
    if (cause && cause != AVERROR_EOF && read_failed)
        return et_av_fail(log, cause, input->name,
                          input->port.spool_error ? "cannot keep a copy" : "cannot read");
    if (!decoder->facts.width && input->still)
        return et_fail(log, ET_ERR_FORMAT,
                       "%s: not a photo, or damaged, or above the limit of %d megapixels",
                       input->name, ET_MAX_PIXELS / 1000000);
    if (!decoder->facts.width)
        return et_fail(log, ET_ERR_FORMAT, "%s: none of its frames can be decoded", input->name);
    if (!input->settings.live && (input->damaged || (cause && cause != AVERROR_EOF)))
        return et_fail(decoder->damage_is_known ? NULL : log, ET_ERR_DAMAGED,
                       "%s: damaged or cut off; read what could be, to %.2f s", input->name,
                       decoder->time);
    return ET_END;
}

/* The frame's own matrix replaces the stream's, of which it may be a copy. */
static et_orientation find_orientation(const et_decoder *decoder)
{
    const AVFrameSideData *side =
        av_frame_get_side_data(decoder->held, AV_FRAME_DATA_DISPLAYMATRIX);
    if (decoder->tagged || !decoder->input.video)
        return decoder->tagged;
    if (side && side->size >= 9 * sizeof(int32_t))
        return et_matrix_orientation((const int32_t *)side->data);
    return et_matrix_orientation(et_av_stream_matrix(decoder->input.video));
}

static void settle_aspect(const et_decoder *decoder)
{
    const et_demuxer *input = &decoder->input;
    AVFrame *frame = decoder->held;
    /* Viewers show a photo's pixels square, whatever density it claims. */
    frame->sample_aspect_ratio =
        input->still ? (AVRational){1, 1}
                     : av_guess_sample_aspect_ratio(input->format, input->video, frame);
}

static void find_facts(et_decoder *decoder)
{
    const et_demuxer *input = &decoder->input;
    settle_aspect(decoder);
    decoder->shape = et_view_shape(decoder->held, find_orientation(decoder));
    decoder->rate = (AVRational){USUAL_RATE, 1};
    if (!input->still) {
        const AVRational guess = av_guess_frame_rate(input->format, input->video, NULL);
        const AVRational rates[] = {decoder->codec->framerate, input->video->avg_frame_rate, guess};
        for (int i = 0; i < ET_COUNT(rates); i++)
            if (av_q2d(rates[i]) > 0 && av_q2d(rates[i]) < HIGHEST_RATE)
                decoder->rate = rates[i];
    }
    const int64_t duration = input->still ? 0 : ET_MAX(input->format->duration, 0);
    decoder->facts = (et_input_facts){.width = decoder->shape.width,
                                      .height = decoder->shape.height,
                                      .aspect = decoder->shape.aspect,
                                      .rate = av_q2d(decoder->rate),
                                      .duration = (double)duration / AV_TIME_BASE,
                                      .still = input->still};
}

int et_decoder_open(et_decoder *decoder, const et_reader_settings *settings, bool keep_audio)
{
    *decoder =
        (et_decoder){.packet = av_packet_alloc(), .held = av_frame_alloc(), .first_pts = INT64_MIN};
    if (!decoder->packet || !decoder->held)
        return ET_ERR_MEMORY;
    et_demuxer *input = &decoder->input;
    int status = et_demuxer_open(input, settings, keep_audio);
    if (status)
        return status;
    if (!input->format)
        status = et_heif_decode(&input->port, decoder->held, input->name, &settings->log);
    else if (!(status = open_codec(decoder)) &&
             !(status = et_seek(input, &decoder->number, &decoder->first_pts)) && !decode(decoder))
        status = explain_end(decoder);
    if (!status)
        find_facts(decoder);
    return status;
}

void et_decoder_close(et_decoder *decoder)
{
    sws_freeContext(decoder->converter);
    av_frame_free(&decoder->held);
    av_packet_free(&decoder->packet);
    avcodec_free_context(&decoder->codec);
    et_demuxer_close(&decoder->input);
}

/* Counts a frame. One whose timestamp is missing follows the one before it. */
static void count(et_decoder *decoder, int64_t pts, et_frame *frame)
{
    et_demuxer *input = &decoder->input;
    const double expected = decoder->started ? decoder->time + decoder->duration : 0;
    double time = NAN;
    if (!input->still && pts != AV_NOPTS_VALUE) {
        if (isnan(input->origin))
            input->origin = (double)pts * av_q2d(input->video->time_base) - expected;
        time = et_demuxer_time(input, input->video, pts);
    }
    decoder->time = fmax(isnan(time) ? round(expected * 1e9) / 1e9 : time, decoder->time);
    decoder->started = true;
    *frame = (et_frame){decoder->number++, decoder->time, decoder->shape};
}

/* Each of these returns ET_AGAIN for a frame that is counted but not delivered. */
static int deliver_spare(et_decoder *decoder, et_spare spare, et_frame *frame)
{
    if (!decoder->started)
        return ET_AGAIN;
    count(decoder, spare.pts, frame);
    return spare.skipped ? ET_OK : ET_AGAIN;
}

static int deliver_held(et_decoder *decoder, et_frame *frame)
{
    const et_demuxer *input = &decoder->input;
    AVFrame *held = decoder->held;
    /* Skipped frames have their pts; the decoder's best effort may be a dts that they upset. */
    const bool trusted = decoder->skipper.active && decoder->skipper.spare_size > 0;
    count(decoder, trusted ? held->pts : held->best_effort_timestamp, frame);
    const int64_t ticks = input->still ? 0 : et_av_frame_duration(held);
    decoder->duration =
        ticks > 0 ? (double)ticks * av_q2d(input->video->time_base) : 1 / decoder->facts.rate;
    if (!wanted(decoder, frame->time)) {
        av_frame_unref(held);
        return frame->time < input->settings.start ? ET_AGAIN : ET_END;
    }
    settle_aspect(decoder);
    const et_orientation orientation = find_orientation(decoder);
    decoder->shape = et_view_shape(held, orientation);
    const int error = et_view_take(&frame->picture, held, orientation, &decoder->converter);
    return et_av_fail(&input->settings.log, error, input->name, "cannot convert its pixels");
}

int et_decoder_next(et_decoder *decoder, et_frame *frame)
{
    while (!decoder->status) {
        et_spare spare;
        int status = ET_END;
        if (decoder->held->buf[0] || decode(decoder))
            status = et_skipper_take_before(&decoder->skipper, decoder->held->pts, &spare)
                         ? deliver_spare(decoder, spare, frame)
                         : deliver_held(decoder, frame);
        if (status == ET_OK)
            return ET_OK;
        if (status != ET_AGAIN)
            decoder->status = status == ET_END ? explain_end(decoder) : status;
    }
    return decoder->status;
}
