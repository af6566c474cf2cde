/* Opening an input, and saying why that has failed. */
#include "video/demuxer.h"

#include "base/log.h"
#include "base/spool.h"
#include "video/heif.h"
#include "video/source.h"

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <math.h>

#define AUDIO_PRIMING 0.05 /* seconds */

enum { LARGEST_UNPROBED = 1 << 26 };

bool et_demuxer_is(const et_demuxer *demuxer, const char *names)
{
    return av_match_list(demuxer->format->iformat->name, names, ',') > 0;
}

static bool holds_images(const et_demuxer *demuxer)
{
    return strstr(demuxer->format->iformat->name, "_pipe") || et_demuxer_is(demuxer, "image2");
}

static bool starts_as_mp4(const et_port *port)
{
    return !memcmp(port->head + 4, "ftyp", 4);
}

static bool has_index_last(const et_port *port)
{
    const uint32_t second_box = AV_RB32(port->head);
    return starts_as_mp4(port) &&
           (second_box > ET_PORT_HEAD - 8 || memcmp(port->head + second_box + 4, "moov", 4) != 0);
}

/* A camera's JPEG may be followed by a preview, a depth map or a clip. */
static bool named_as_photo(const et_demuxer *demuxer)
{
    return demuxer->port.regular && av_match_ext(demuxer->name, "jpg,jpeg,jpe,jfif,mpo");
}

static int refuse(const et_demuxer *demuxer, const char *why)
{
    return et_fail(&demuxer->settings.log, ET_ERR_FORMAT, "%s: %s", demuxer->name, why);
}

static int refuse_content(const et_demuxer *demuxer, int error)
{
    if (starts_as_mp4(&demuxer->port))
        return refuse(demuxer, "its index is missing or damaged; the recording or the copy may "
                               "have been cut off");
    if (error == AVERROR_INVALIDDATA || error == AVERROR_EOF)
        return refuse(demuxer, "not a video or a photo");
    return et_fail(&demuxer->settings.log, ET_ERR_FORMAT,
                   "%s: its header is damaged, or its size is missing or above the limit of %d "
                   "megapixels",
                   demuxer->name, ET_MAX_PIXELS / 1000000);
}

static int fail_to_open(const et_demuxer *demuxer, int error)
{
    const et_log *log = &demuxer->settings.log;
    error = et_demuxer_cause(demuxer, error);
    if (error == AVERROR_HTTP_UNAUTHORIZED || error == AVERROR_HTTP_FORBIDDEN)
        return et_fail(log, ET_ERR_ARGUMENT, "%s: the server wants another user name or password",
                       demuxer->name);
    if (error == AVERROR(EIO) && et_source_uses_tls(&demuxer->settings))
        return et_fail(log, ET_ERR_IO,
                       "%s: cannot open: its host is unknown, or its certificate is not trusted",
                       demuxer->name);
    return et_av_fail(log, error == AVERROR(EPIPE) ? AVERROR(EIO) : error, demuxer->name,
                      demuxer->port.spool_error ? "cannot keep a copy" : "cannot open");
}

static int fail_to_parse(et_demuxer *demuxer, int error)
{
    const AVIOContext *io = demuxer->port.io;
    const bool read =
        io && !io->error && error != AVERROR(ENOMEM) && !et_demuxer_interrupts(demuxer);
    return read ? refuse_content(demuxer, error) : fail_to_open(demuxer, error);
}

static int open_port(et_demuxer *demuxer)
{
    const et_reader_settings *settings = &demuxer->settings;
    et_port *port = &demuxer->port;
    int error = et_port_open_input(port, settings->input, settings->spool, settings->stop);
    if (!error && !settings->live && has_index_last(port))
        error = et_port_make_seekable(port);
    if (error)
        return fail_to_open(demuxer, error);
    return port->head_size ? ET_OK : refuse(demuxer, "it is empty");
}

/* Fetches a URL into the spool, and goes on from there. */
static int download(et_demuxer *demuxer)
{
    et_reader_settings *settings = &demuxer->settings;
    if (!et_input_is_url(settings->input))
        return refuse(demuxer, "a device cannot be read twice");
    AVIOContext *from = NULL;
    et_demuxer_allow_time(demuxer);
    int error =
        et_source_connect(&from, settings, &(AVIOInterruptCB){et_demuxer_interrupts, demuxer});
    for (uint8_t bytes[1 << 15]; error >= 0;) {
        et_demuxer_allow_time(demuxer);
        if ((error = avio_read(from, bytes, sizeof bytes)) > 0 &&
            !et_write_all(settings->spool, bytes, (size_t)error))
            error = demuxer->port.spool_error = AVERROR(errno);
    }
    avio_closep(&from);
    if (error != AVERROR_EOF)
        return fail_to_open(demuxer, error);
    const et_fd_path spool = et_path_of(settings->spool);
    demuxer->deadline = 0;
    error = et_port_open_input(&demuxer->port, spool.text, 0, settings->stop);
    return error ? fail_to_open(demuxer, error) : ET_OK;
}

static int open_format(et_demuxer *demuxer)
{
    AVFormatContext *format = demuxer->format = avformat_alloc_context();
    if (!format)
        return ET_ERR_MEMORY;
    format->pb = demuxer->port.io;
    format->interrupt_callback = (AVIOInterruptCB){et_demuxer_interrupts, demuxer};
    format->opaque = &demuxer->settings;
    et_source source = {0};
    int status = et_source_prepare(&source, format, demuxer->name);
    if (!source.format && named_as_photo(demuxer) && AV_RB24(demuxer->port.head) == 0xffd8ff)
        source.format = av_find_input_format("image2"); /* no probing, and one read */
    if (!status) {
        et_demuxer_allow_time(demuxer);
        const int error =
            avformat_open_input(&demuxer->format, source.url, source.format, &source.options);
        status = error < 0 ? fail_to_parse(demuxer, error) : ET_OK;
    }
    et_source_free(&source);
    return status;
}

/* Cover art is a video stream too, and FFmpeg would draw a text file as one. */
static bool is_footage(const AVStream *stream)
{
    const enum AVCodecID codec = stream->codecpar->codec_id;
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           !(stream->disposition &
             (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS)) &&
           codec != AV_CODEC_ID_ANSI && codec != AV_CODEC_ID_BINTEXT && codec != AV_CODEC_ID_XBIN &&
           codec != AV_CODEC_ID_IDF;
}

/* The one marked as the default, then the largest. */
static int64_t merit(const AVStream *stream)
{
    return (stream->disposition & AV_DISPOSITION_DEFAULT ? INT64_MAX / 2 : 0) +
           (int64_t)stream->codecpar->width * stream->codecpar->height;
}

static int choose_video(et_demuxer *demuxer)
{
    bool has_audio = false;
    /* Where skipping a stream saves little, its timestamps help to judge jumps and the end. */
    const bool sparing = demuxer->settings.live || et_demuxer_is(demuxer, "mov");
    for (unsigned i = 0; i < demuxer->format->nb_streams; i++) {
        AVStream *stream = demuxer->format->streams[i];
        const bool audio = stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        has_audio |= audio;
        if (is_footage(stream) && (!demuxer->video || merit(stream) > merit(demuxer->video)))
            demuxer->video = stream;
        if (sparing && !(audio && demuxer->keeps_audio))
            stream->discard = AVDISCARD_ALL;
    }
    if (!demuxer->video)
        return refuse(demuxer, has_audio ? "it has sound but no video" : "not a video or a photo");
    demuxer->video->discard = AVDISCARD_DEFAULT;
    const AVCodecParameters *codec = demuxer->video->codecpar;
    if ((int64_t)codec->width * codec->height > ET_MAX_PIXELS)
        return et_fail(&demuxer->settings.log, ET_ERR_LIMIT,
                       "%s: %dx%d is more than the limit of %d megapixels", demuxer->name,
                       codec->width, codec->height, ET_MAX_PIXELS / 1000000);
    return ET_OK;
}

/* Time starts where a player's does, but the few samples that prime an audio decoder don't count.
 */
static double find_origin(const et_demuxer *demuxer)
{
    const AVStream *video = demuxer->video;
    if (demuxer->settings.live || video->start_time == AV_NOPTS_VALUE)
        return NAN;
    const double own = (double)video->start_time * av_q2d(video->time_base);
    const double common = (double)demuxer->format->start_time / AV_TIME_BASE;
    return demuxer->format->start_time != AV_NOPTS_VALUE && own - common > AUDIO_PRIMING ? common
                                                                                         : own;
}

static bool has_one_packet(et_demuxer *demuxer)
{
    AVPacket *packet = av_packet_alloc();
    while (packet && demuxer->ahead.all.count < 2 && et_demuxer_read_new(demuxer, packet))
        if (et_packets_push(&demuxer->ahead, packet))
            demuxer->ending = AVERROR(ENOMEM);
    av_packet_free(&packet);
    return demuxer->ahead.all.count < 2;
}

int et_demuxer_open(et_demuxer *demuxer, const et_reader_settings *settings, bool keep_audio)
{
    et_av_start();
    *demuxer = (et_demuxer){.settings = *settings,
                            .name = et_input_label(settings->input),
                            .keeps_audio = keep_audio,
                            .origin = NAN,
                            .newest = NAN};
    if (!demuxer->name)
        return ET_ERR_MEMORY;
    int status = ET_OK;
    if (et_source_is_local(settings))
        status = open_port(demuxer);
    else if (settings->spool > 0)
        status = download(demuxer);
    if (status || (demuxer->still = et_heif_recognise(&demuxer->port)) ||
        (status = open_format(demuxer)))
        return status;

    /* Probing would decode a photo twice. Without it, the file is read in one piece. */
    const bool images = holds_images(demuxer);
    if (!images || !demuxer->port.regular || demuxer->port.size > LARGEST_UNPROBED) {
        et_demuxer_allow_time(demuxer);
        const int error = avformat_find_stream_info(demuxer->format, NULL);
        if (error < 0 &&
            (!demuxer->port.io || error == AVERROR(ENOMEM) || et_demuxer_interrupts(demuxer)))
            return fail_to_open(demuxer, error);
    }
    if ((status = choose_video(demuxer)))
        return status;
    demuxer->origin = find_origin(demuxer);
    if (!settings->live && (images || et_demuxer_is(demuxer, "gif,apng")))
        demuxer->still = (images && named_as_photo(demuxer)) || has_one_packet(demuxer);
    return ET_OK;
}

void et_demuxer_close(et_demuxer *demuxer)
{
    avformat_close_input(&demuxer->format);
    (void)et_port_close(&demuxer->port);
    et_packets_clear(&demuxer->ahead);
    et_packets_clear(&demuxer->audio);
    free(demuxer->reached.items);
    free(demuxer->name);
}
