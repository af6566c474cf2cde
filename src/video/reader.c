#include "video/reader.h"

#include "base/log.h"
#include "base/ring.h"
#include "video/decoder.h"

#include <libavutil/time.h>
#include <pthread.h>
#include <stdatomic.h>

#define LIVE_BACKLOG 0.25 /* seconds of frames that may wait for a caller who is behind */
#define RING_PIXELS 5e7
#define LONGEST_PAUSE 5.0 /* seconds by which a paced source may be early or late */

struct et_reader {
    et_decoder decoder; /* the thread's, until it has finished the ring */
    et_ring *ring;      /* NULL when frames are decoded on the caller's thread */
    pthread_t thread;
    int status; /* of the thread's last frame */
    et_stop stop;
    atomic_bool closing;
};

static bool must_stop(void *opaque)
{
    et_reader *reader = opaque;
    return reader->closing || et_stop_requested(&reader->stop);
}

static void release_frame(void *frame)
{
    et_picture_release(&((et_frame *)frame)->picture);
}

/* Files and segments arrive at once, and must be played out for their frames not to be dropped. */
static bool comes_in_bursts(const et_demuxer *input)
{
    return input->port.regular || et_demuxer_is(input, "hls") || input->format->duration > 0;
}

/* Waits until a frame is due. `epoch` is when time 0 was. */
static void keep_pace(et_reader *reader, double time, double *epoch)
{
    const double early = *epoch + time - et_now();
    if (early > LONGEST_PAUSE || early < -LIVE_BACKLOG)
        *epoch -= early;
    for (double left; (left = *epoch + time - et_now()) > 0 && !must_stop(reader);)
        av_usleep((unsigned)(1e6 * ET_MIN(left, 0.1)));
}

static void *decode_all(void *opaque)
{
    et_reader *reader = opaque;
    const bool live = reader->decoder.input.settings.live;
    const bool paced = live && comes_in_bursts(&reader->decoder.input);
    double epoch = 0;
    et_frame frame;
    while (!(reader->status = et_decoder_next(&reader->decoder, &frame))) {
        if (paced)
            keep_pace(reader, frame.time, &epoch);
        if (live ? et_ring_put_latest(reader->ring, &frame) : et_ring_put(reader->ring, &frame))
            break;
    }
    et_ring_finish(reader->ring);
    return NULL;
}

static int start_thread(et_reader *reader, bool live)
{
    const et_input_facts *facts = &reader->decoder.facts;
    const double slots =
        live ? LIVE_BACKLOG * facts->rate : RING_PIXELS / facts->width / facts->height;
    const int status =
        et_ring_open(&reader->ring, (int)ET_CLAMP(slots, 2, 32), sizeof(et_frame), release_frame);
    if (status || !pthread_create(&reader->thread, NULL, decode_all, reader))
        return status;
    et_ring_close(&reader->ring);
    return ET_ERR_MEMORY;
}

int et_reader_open(et_reader **reader, const et_reader_settings *settings)
{
    et_reader *r = *reader = calloc(1, sizeof *r);
    if (!r)
        return ET_ERR_MEMORY;
    r->stop = settings->stop;
    et_reader_settings own = *settings;
    own.stop = (et_stop){must_stop, r};
    int status = et_decoder_open(&r->decoder, &own, false);
    if (!status && !r->decoder.facts.still && (settings->live || settings->threads > 1))
        status = start_thread(r, settings->live);
    if (status)
        et_reader_close(reader);
    return status;
}

void et_reader_close(et_reader **reader)
{
    et_reader *r = *reader;
    if (!r)
        return;
    if (r->ring) {
        r->closing = true;
        et_ring_finish(r->ring);
        pthread_join(r->thread, NULL);
        et_ring_close(&r->ring);
    }
    et_decoder_close(&r->decoder);
    free(r);
    *reader = NULL;
}

const et_input_facts *et_reader_facts(const et_reader *reader)
{
    return &reader->decoder.facts;
}

const char *et_reader_name(const et_reader *reader)
{
    return reader->decoder.input.name;
}

int et_reader_next(et_reader *reader, et_frame *frame)
{
    if (!reader->ring)
        return et_decoder_next(&reader->decoder, frame);
    return et_ring_get(reader->ring, frame) == ET_OK ? ET_OK : reader->status;
}

int64_t et_reader_dropped(const et_reader *reader)
{
    return reader->ring ? et_ring_dropped(reader->ring) + reader->decoder.dropped : 0;
}
