#include "packed.h"

#include <jansson.h>
#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char SIGNATURE[] = "\x89PNG\r\n\x1a\n", OUR_CHUNK[] = "tEXteigenfaces";

enum {
    VERSION = 1,
    SIGNATURE_SIZE = 8,
    CHUNK_FRAME = 12, /* the length, the type and the CRC */
    AFTER_HEADER = SIGNATURE_SIZE + CHUNK_FRAME + 13,
    KEYWORD_SIZE = sizeof OUR_CHUNK - 4, /* with its zero */
    WEIGHT_UNIT = 1 << 16,               /* weights are stored as whole numbers of 1 / this */
};

static uint32_t chunk_crc(const uint8_t *chunk)
{
    return ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX, chunk + 4, 4 + AV_RB32(chunk));
}

static char *to_json(filter f)
{
    json_t *weights = json_array();
    for (int i = 0; i < filter_weight_count(f); i++)
        if (json_array_append_new(weights, json_integer(llrintf(f.weights[i] * WEIGHT_UNIT))))
            must(ET_ERR_MEMORY);
    json_t *object = json_pack("{si ss si si si si so}", "version", VERSION, "method",
                               method_names[f.method], "kernel", f.kernel, "width", f.width,
                               "height", f.height, "channels", f.channels, "weights", weights);
    char *text = json_dumps(object, JSON_COMPACT);
    must(text ? ET_OK : ET_ERR_MEMORY);
    json_decref(object);
    return text;
}

uint8_t *packed_write(picture small, filter f, size_t *size)
{
    char *text = to_json(f);
    size_t plain_size;
    uint8_t *plain = picture_encode(small, ET_IMAGE_PNG, &plain_size);
    const size_t length = KEYWORD_SIZE + strlen(text);
    *size = plain_size + CHUNK_FRAME + length;
    uint8_t *bytes = allocate(*size, 1), *chunk = mempcpy(bytes, plain, AFTER_HEADER);
    AV_WB32(chunk, length);
    uint8_t *end = mempcpy(mempcpy(chunk + 4, OUR_CHUNK, sizeof OUR_CHUNK), text, strlen(text));
    AV_WB32(end, chunk_crc(chunk));
    memcpy(end + 4, plain + AFTER_HEADER, plain_size - AFTER_HEADER);
    free(plain);
    free(text);
    return bytes;
}

static bool read_weights(const json_t *weights, filter *f)
{
    if (f->kernel < 1 || f->kernel > MAX_KERNEL || (f->channels != 1 && f->channels != 3) ||
        f->width < 1 || f->height < 1 || f->width > ET_MAX_PIXELS / f->height ||
        json_array_size(weights) != (size_t)filter_weight_count(*f))
        return false;
    for (size_t i = 0; i < json_array_size(weights); i++)
        if (!json_is_integer(json_array_get(weights, i)))
            return false;
    f->weights = allocate(json_array_size(weights), sizeof *f->weights);
    for (size_t i = 0; i < json_array_size(weights); i++)
        f->weights[i] = (float)json_integer_value(json_array_get(weights, i)) / WEIGHT_UNIT;
    return true;
}

static const char *from_json(const char *text, size_t length, filter *f)
{
    json_t *object = json_loadb(text, length, 0, NULL), *weights;
    const char *name, *fault = "its filter is damaged";
    if (json_integer_value(json_object_get(object, "version")) > VERSION) {
        fault = "it was made by a later version of eigenfaces";
    } else if (!json_unpack(object, "{ss si si si si so}", "method", &name, "kernel", &f->kernel,
                            "width", &f->width, "height", &f->height, "channels", &f->channels,
                            "weights", &weights)) {
        while (method_names[f->method] && strcmp(name, method_names[f->method]) != 0)
            f->method++;
        if (method_names[f->method] && read_weights(weights, f))
            fault = NULL;
    }
    json_decref(object);
    return fault;
}

const char *packed_read(const uint8_t *bytes, size_t size, filter *out)
{
    *out = (filter){0};
    if (size < SIGNATURE_SIZE || memcmp(bytes, SIGNATURE, SIGNATURE_SIZE) != 0)
        return "it is not a PNG file";
    const uint8_t *ours = NULL;
    for (const uint8_t *chunk = bytes + SIGNATURE_SIZE;; chunk += CHUNK_FRAME + AV_RB32(chunk)) {
        const size_t left = (size_t)(bytes + size - chunk);
        if (left < CHUNK_FRAME || AV_RB32(chunk) > left - CHUNK_FRAME)
            return "it is damaged: it ends too soon";
        if (chunk_crc(chunk) != AV_RB32(chunk + 8 + AV_RB32(chunk)))
            return "it is damaged: a checksum is wrong";
        if (AV_RB32(chunk) >= KEYWORD_SIZE && !memcmp(chunk + 4, OUR_CHUNK, sizeof OUR_CHUNK))
            ours = chunk;
        if (!memcmp(chunk + 4, "IEND", 4))
            break;
    }
    if (!ours)
        return "it holds no filter: 'eigenfaces compress' did not make it, or it was edited since";
    return from_json((const char *)ours + 8 + KEYWORD_SIZE, AV_RB32(ours) - KEYWORD_SIZE, out);
}
