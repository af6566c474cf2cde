/* Checks and downloads the nets. */
#include "face/models.h"

#include "base/atomic.h"
#include "base/folders.h"
#include "base/log.h"
#include "base/spool.h"

#include <curl/curl.h>
#include <libavutil/hash.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_DOWNLOAD = 256 << 20, PATIENCE_SECONDS = 30 };

static int compare(int fd, const char *path, const char *sha256, et_model_state *state,
                   const et_log *log)
{
    struct AVHashContext *hash;
    if (av_hash_alloc(&hash, "SHA256") < 0)
        return ET_ERR_MEMORY;
    av_hash_init(hash);
    uint8_t block[1 << 14], digest[2 * AV_HASH_MAX_SIZE + 1];
    ssize_t size;
    for (off_t at = 0; (size = pread(fd, block, sizeof block, at)) > 0; at += size)
        av_hash_update(hash, block, (size_t)size);
    const int err = size < 0 ? et_fail(log, ET_ERR_IO, "%s: %s", path, strerror(errno)) : ET_OK;
    av_hash_final_hex(hash, digest, sizeof digest);
    av_hash_freep(&hash);
    *state = strcmp((char *)digest, sha256) == 0 ? ET_MODEL_VERIFIED : ET_MODEL_DIFFERENT;
    return err;
}

int et_model_check(const et_model_source *source, const char *folder, et_model_state *state,
                   const et_log *log)
{
    *state = ET_MODEL_MISSING;
    char *path = et_models_join(folder, source->file);
    if (!path)
        return ET_ERR_MEMORY;
    int err = ET_OK;
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        err = compare(fd, path, source->sha256, state, log);
        close(fd);
    } else if (errno != ENOENT) {
        err = et_fail(log, ET_ERR_IO, "%s: %s", path, strerror(errno));
    }
    free(path);
    return err;
}

typedef struct download {
    const et_atomic *file;
    const et_stop *stop;
    int write_error; /* an errno */
} download;

static size_t on_data(char *data, size_t size, size_t count, void *opaque)
{
    download *d = opaque;
    if (et_write_all(d->file->fd, data, size * count))
        return size * count;
    d->write_error = errno;
    return 0;
}

static int on_progress(void *opaque, curl_off_t total, curl_off_t received, curl_off_t to_send,
                       curl_off_t sent)
{
    (void)total, (void)to_send, (void)sent;
    const download *d = opaque;
    return received > LARGEST_DOWNLOAD || et_stop_requested(d->stop);
}

static CURLcode transfer(const char *url, download *d, char reason[CURL_ERROR_SIZE])
{
    CURL *curl = curl_easy_init();
    if (!curl)
        return CURLE_OUT_OF_MEMORY;
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, reason);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "eigentrack/" ET_VERSION);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)PATIENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)PATIENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, d);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, d);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    CURLcode code = curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    if (!code)
        code = curl_easy_setopt(curl, CURLOPT_URL, url);
    if (!code)
        code = curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    return code;
}

/* Messages name the variable and not its value, which may hold a password. */
static int receive(const et_model_source *source, const et_atomic *file, const et_stop *stop)
{
    const char *mirror = getenv("HF_ENDPOINT");
    if (mirror && !*mirror)
        mirror = NULL;
    char *resource, reason[CURL_ERROR_SIZE] = "";
    if (asprintf(&resource, "%s/resolve/%s/%s", source->repository, source->revision,
                 source->file) < 0)
        return ET_ERR_MEMORY;
    char *url = et_models_join(mirror ? mirror : "https://huggingface.co", resource);
    download d = {file, stop, 0};
    const CURLcode code = url ? transfer(url, &d, reason) : CURLE_OUT_OF_MEMORY;
    free(url);
    free(resource);

    if (!code)
        return ET_OK;
    if (code == CURLE_OUT_OF_MEMORY)
        return ET_ERR_MEMORY;
    if (et_stop_requested(stop))
        return ET_ERR_STOPPED;
    if (d.write_error)
        return et_fail(file->log, ET_ERR_IO, "%s: %s", file->path, strerror(d.write_error));
    if (code == CURLE_ABORTED_BY_CALLBACK)
        snprintf(reason, sizeof reason, "it is far larger than the net");
    return et_fail(file->log, ET_ERR_MODELS, "cannot download %s from %s: %s", source->file,
                   mirror ? "$HF_ENDPOINT" : "huggingface.co",
                   *reason ? reason : curl_easy_strerror(code));
}

int et_model_fetch(const et_model_source *source, const char *folder, const et_stop *stop,
                   const et_log *log)
{
    char *path = et_models_join(folder, source->file);
    if (!path)
        return ET_ERR_MEMORY;
    et_make_parents(path, 0777);
    et_atomic file;
    et_model_state state;
    int err = et_atomic_open(&file, path, 0666, true, log);
    if (!err)
        err = receive(source, &file, stop);
    if (!err)
        err = compare(file.fd, path, source->sha256, &state, log);
    if (!err && state != ET_MODEL_VERIFIED)
        err =
            et_fail(log, ET_ERR_MODELS, "the download of %s has the wrong checksum", source->file);
    if (!err)
        err = et_atomic_publish(&file);
    et_atomic_close(&file);
    free(path);
    return err;
}
