/* The chunks of a compressed picture. The input is also tried as the text of a whole file, since
 * no mutation gets past a checksum. */
#include "eigenfaces/packed.h"

#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_file(const uint8_t *bytes, size_t size)
{
    filter f;
    if (!packed_read(bytes, size, &f) && f.width * f.height <= 1024) {
        const picture small = picture_new(howmany(f.width, 2), howmany(f.height, 2), f.channels);
        free(filter_apply(f, small).values);
        free(small.values);
    }
    free(f.weights);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char head[] = "\x89PNG\r\n\x1a\n....tEXteigenfaces";
    static const char tail[] = "....\0\0\0\0IEND\xae\x42\x60\x82";
    try_file(data, size);
    const size_t total = sizeof head + size + sizeof tail - 1, length = sizeof head - 16 + size;
    uint8_t *file = allocate(total, 1);
    uint8_t *crc = mempcpy(mempcpy(file, head, sizeof head), data, size);
    memcpy(crc, tail, sizeof tail - 1);
    AV_WB32(file + 8, length);
    AV_WB32(crc, ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX, file + 12, 4 + length));
    try_file(file, total);
    free(file);
    return 0;
}
