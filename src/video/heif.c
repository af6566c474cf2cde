#include "video/heif.h"

#include "base/log.h"

#include <libheif/heif.h>
#include <pthread.h>

bool et_heif_recognise(const et_port *port)
{
    static const char brands[][4] = {"heic", "heix", "heim", "heis", "mif1", "avif"};
    if (!port->regular || memcmp(port->head + 4, "ftyp", 4) != 0)
        return false;
    for (size_t i = 0; i < sizeof brands / sizeof *brands; i++)
        if (!memcmp(port->head + 8, brands[i], 4))
            return true;
    return false;
}

static void load_plugins(void)
{
    (void)heif_init(NULL);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): FFmpeg sets the signature */
static void release_image(void *image, uint8_t *pixels)
{
    (void)pixels;
    heif_image_release(image);
}

/* The frame takes the image over. */
static int wrap(struct heif_image *image, AVFrame *frame)
{
    frame->format = AV_PIX_FMT_RGB24;
    frame->width = heif_image_get_width(image, heif_channel_interleaved);
    frame->height = heif_image_get_height(image, heif_channel_interleaved);
    frame->data[0] = heif_image_get_plane(image, heif_channel_interleaved, &frame->linesize[0]);
    const size_t size = (size_t)frame->linesize[0] * (size_t)frame->height;
    frame->buf[0] = av_buffer_create(frame->data[0], size, release_image, image, 0);
    if (frame->buf[0])
        return ET_OK;
    heif_image_release(image);
    return ET_ERR_MEMORY;
}

static int64_t count_pixels(const struct heif_image_handle *handle)
{
    return (int64_t)heif_image_handle_get_width(handle) * heif_image_handle_get_height(handle);
}

static int decode(struct heif_context *context, const uint8_t *bytes, size_t size, AVFrame *frame,
                  const char *name, const et_log *log)
{
    struct heif_image_handle *handle = NULL;
    struct heif_image *image = NULL;
    struct heif_error error =
        heif_context_read_from_memory_without_copy(context, bytes, size, NULL);
    if (!error.code)
        error = heif_context_get_primary_image_handle(context, &handle);
    const bool too_large = !error.code && count_pixels(handle) > ET_MAX_PIXELS;
    if (!error.code && !too_large)
        error = heif_decode_image(handle, &image, heif_colorspace_RGB, heif_chroma_interleaved_RGB,
                                  NULL);
    int status;
    if (too_large)
        status = et_fail(log, ET_ERR_LIMIT, "%s: it has more than the limit of %d megapixels", name,
                         ET_MAX_PIXELS / 1000000);
    else if (error.code)
        status = et_fail(log, ET_ERR_FORMAT, "%s: cannot decode: %.*s", name,
                         (int)strcspn(error.message, "\n"), error.message);
    else
        status = wrap(image, frame);
    heif_image_handle_release(handle);
    return status;
}

int et_heif_decode(const et_port *port, AVFrame *frame, const char *name, const et_log *log)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_plugins);
    if (port->size > INT_MAX)
        return et_fail(log, ET_ERR_LIMIT, "%s: a photo may have at most 2 GB", name);
    uint8_t *bytes = malloc((size_t)port->size);
    struct heif_context *context = bytes ? heif_context_alloc() : NULL;
    int status = ET_ERR_MEMORY;
    if (context) {
        const int size = avio_read(port->io, bytes, (int)port->size);
        status = size < 0 ? et_av_fail(log, size, name, "cannot read")
                          : decode(context, bytes, (size_t)size, frame, name, log);
        heif_context_free(context);
    }
    free(bytes);
    return status;
}
