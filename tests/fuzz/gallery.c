/* Reads a gallery that the input has patched: three bytes say where, and the fourth what. */
#include <eigentrack/gallery.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int read_person(void *gallery, const et_person *person)
{
    et_crop *crops;
    int count;
    if (!et_gallery_crops(gallery, person->name, &crops, &count) && count < 1)
        abort();
    free(crops);
    return ET_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static uint8_t bytes[1 << 17];
    FILE *fixture = fopen("tests/fixtures/gallery-1.db", "rb");
    const size_t length = fixture ? fread(bytes, 1, sizeof bytes, fixture) : 0;
    if (!length || fclose(fixture))
        abort();
    for (; size >= 4; data += 4, size -= 4)
        bytes[(size_t)(data[0] << 16 | data[1] << 8 | data[2]) % length] = data[3];

    char path[] = "/tmp/eigentrack-fuzz-XXXXXX";
    const int file = mkstemp(path);
    if (file < 0 || write(file, bytes, length) != (ssize_t)length || close(file))
        abort();
    for (et_gallery_access access = ET_GALLERY_READ; access <= ET_GALLERY_WRITE; access++) {
        et_gallery *gallery;
        if (!et_gallery_open(&gallery, path, access, NULL))
            et_gallery_people(gallery, read_person, gallery);
        et_gallery_close(&gallery);
    }
    unlink(path);
    return 0;
}
