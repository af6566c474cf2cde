#include "video/source.h"

#include "base/log.h"

#include <dlfcn.h>
#include <libavdevice/version.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libavutil/opt.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#define SCHEMES "rtsp,rtsps,http,https,srt,udp,rtp,rtmp,rtmps,tcp"
#define TRANSPORTS SCHEMES ",tls,crypto,httpproxy"
#define FILE_ENDINGS "mp4,m4v,mov,mkv,webm,avi,gif,jpg,jpeg,png,webp"
#define SECRET_KEYS "pas,pwd,secret,token,key,auth,sig"
#define MASK "***"

enum { DEFAULT_TIMEOUT = 10, VIDEO4LINUX_MAJOR = 81 };

static bool has_scheme(const char *input, const char *schemes)
{
    char scheme[8];
    const size_t length = strcspn(input, ":,");
    if (length >= sizeof scheme || !av_strstart(input + length, "://", NULL))
        return false;
    av_strlcpy(scheme, input, length + 1);
    return av_match_name(scheme, schemes);
}

static bool is_camera(const char *input)
{
    struct stat about;
    return !stat(input, &about) && S_ISCHR(about.st_mode) &&
           major(about.st_rdev) == VIDEO4LINUX_MAJOR;
}

bool et_input_is_url(const char *input)
{
    return has_scheme(input, SCHEMES);
}

bool et_input_is_live(const char *input)
{
    if (!has_scheme(input, "http,https"))
        return et_input_is_url(input) || is_camera(input);
    char tail[8];
    const size_t length = strcspn(input, "?#");
    av_strlcpy(tail, input + length - (sizeof tail - 1), sizeof tail);
    return !av_match_ext(tail, FILE_ENDINGS);
}

/* The "@" that ends a URL's user and password, or NULL. People paste passwords unescaped, so where
 * there may be one, it ends at the last "@" of all. */
static const char *find_credentials_end(const char *authority)
{
    const size_t length = strcspn(authority, "/?#");
    const bool has_colon = *authority != '[' && memchr(authority, ':', length);
    return has_colon ? strrchr(authority, '@') : memrchr(authority, '@', length);
}

/* Whether a URL starts with "host:port/", so that any "@" is more likely part of its path. */
static bool starts_with_port(const char *authority)
{
    const char *colon = authority + strcspn(authority, ":@/?#");
    const size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;
    return digits && colon[1 + digits] == '/';
}

static bool names_secret(const char *key, size_t length)
{
    for (const char *word = SECRET_KEYS; *word; word += *word == ',') {
        const size_t size = strcspn(word, ",");
        for (size_t at = 0; at + size <= length; at++)
            if (!av_strncasecmp(key + at, word, size))
                return true;
        word += size;
    }
    return false;
}

/* Cameras also take passwords as "key=value" in the path or the query. */
static void append_masking_values(AVBPrint *label, const char *rest)
{
    while (*rest) {
        const size_t key = strcspn(rest, "=&?/");
        const bool secret = rest[key] == '=' && names_secret(rest, key);
        const size_t taken = key + (rest[key] != '\0');
        av_bprint_append_data(label, rest, (unsigned)taken);
        rest += taken;
        if (secret) {
            av_bprintf(label, MASK);
            rest += strcspn(rest, "&");
        }
    }
}

char *et_input_label(const char *input)
{
    const char *authority = strstr(input, "://");
    if (!authority)
        return strdup(input);
    authority += 3;
    const char *end = find_credentials_end(authority);
    const char *colon = end ? memchr(authority, ':', (size_t)(end - authority)) : NULL;
    AVBPrint label;
    av_bprint_init(&label, 0, AV_BPRINT_SIZE_UNLIMITED);
    if (colon)
        av_bprintf(&label, "%.*s:" MASK, (int)(colon - input), input);
    append_masking_values(&label, colon ? end : input);
    char *copy = av_bprint_is_complete(&label) ? strdup(label.str) : NULL;
    av_bprint_finalize(&label, NULL);
    return copy;
}

static void append_escaped(AVBPrint *url, const char *text, size_t length, const char *special)
{
    for (size_t i = 0; i < length; i++)
        av_bprintf(url, strchr(special, text[i]) ? "%%%02X" : "%c", (unsigned char)text[i]);
}

/* The URL with its password, typed or given apart, escaped as FFmpeg needs it. */
static char *complete_url(const char *input, const char *password)
{
    const char *authority = strstr(input, "://") + 3, *end = find_credentials_end(authority);
    if (!end || starts_with_port(authority))
        return av_strdup(input);
    const size_t length = (size_t)(end - authority);
    AVBPrint url;
    av_bprint_init(&url, 0, AV_BPRINT_SIZE_UNLIMITED);
    av_bprint_append_data(&url, input, (unsigned)(authority - input));
    append_escaped(&url, authority, length, "@/?#+ ");
    if (password && !memchr(authority, ':', length)) {
        av_bprintf(&url, ":");
        append_escaped(&url, password, strlen(password), "@/?#+ %");
    }
    av_bprintf(&url, "%s", end);
    char *text = av_bprint_is_complete(&url) ? av_strdup(url.str) : NULL;
    av_bprint_finalize(&url, NULL);
    return text;
}

/* Linking it would add 60 ms to every start, for the libraries that it needs in turn. */
static void load_devices(void)
{
    void *library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVDEVICE_VERSION_MAJOR), RTLD_LAZY);
    void (*register_all)(void) = NULL;
    if (library)
        *(void **)&register_all = dlsym(library, "avdevice_register_all");
    if (register_all)
        register_all();
}

static const AVInputFormat *find_format(const et_reader_settings *settings)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *name = settings->source.format;
    if (!name && !is_camera(settings->input))
        return NULL;
    if (!name || !av_find_input_format(name))
        pthread_once(&once, load_devices);
    return av_find_input_format(name ? name : "video4linux2");
}

bool et_source_is_local(const et_reader_settings *settings)
{
    const AVInputFormat *format = find_format(settings);
    const bool reads_file = format ? !(format->flags & AVFMT_NOFILE) : !settings->source.format;
    return reads_file && !et_input_is_url(settings->input);
}

bool et_source_uses_tls(const et_reader_settings *settings)
{
    return has_scheme(settings->input, "https,rtsps,rtmps");
}

double et_source_timeout(const et_reader_settings *settings)
{
    return settings->source.timeout > 0 ? settings->source.timeout : DEFAULT_TIMEOUT;
}

static bool set(AVDictionary **options, const char *key, const char *value)
{
    return av_dict_set(options, key, value, 0) >= 0;
}

static bool set_tls(AVDictionary **options, const et_source_settings *settings)
{
    return set(options, "tls_verify", settings->insecure ? "0" : "1") &&
           set(options, "ca_file", settings->ca_file);
}

/* Opens the parts of a playlist, which would not inherit the TLS options. */
static int open_part(AVFormatContext *context, AVIOContext **io, const char *url, int flags,
                     AVDictionary **options)
{
    const et_reader_settings *settings = context->opaque;
    AVDictionary *own = NULL;
    options = options ? options : &own;
    const bool ready =
        set_tls(options, &settings->source) && set(options, "protocol_whitelist", TRANSPORTS);
    const int error =
        ready ? avio_open2(io, url, flags, &context->interrupt_callback, options) : AVERROR(ENOMEM);
    av_dict_free(&own);
    return error;
}

static bool set_network(et_source *source, const et_reader_settings *settings)
{
    AVDictionary **options = &source->options;
    return set_tls(options, &settings->source) && set(options, "protocol_whitelist", TRANSPORTS) &&
           set(options, "rtsp_flags", "prefer_tcp") &&
           set(options, "allowed_media_types", settings->live ? "video" : NULL) &&
           set(options, "overrun_nonfatal", "1") && set(options, "live_start_index", "-1") &&
           (!has_scheme(settings->input, "srt") ||
            set(options, "passphrase", settings->source.password));
}

static bool set_picture(AVDictionary **options, const et_source_settings *settings)
{
    return set(options, "video_size", settings->size) &&
           set(options, "framerate", settings->rate) &&
           set(options, "pixel_format", settings->pixel_format) &&
           set(options, "pattern_type", "none");
}

static bool checks_rtsps(void)
{
    const AVInputFormat *rtsp = av_find_input_format("rtsp");
    return rtsp &&
           av_opt_find((void *)&rtsp->priv_class, "tls_verify", NULL, 0, AV_OPT_SEARCH_FAKE_OBJ);
}

int et_source_prepare(et_source *source, AVFormatContext *context, const char *name)
{
    const et_reader_settings *settings = context->opaque;
    source->format = find_format(settings);
    if (settings->source.format && !source->format)
        return et_fail(&settings->log, ET_ERR_ARGUMENT, "%s: FFmpeg has no input format '%s'", name,
                       settings->source.format);
    if (et_input_is_url(settings->input) && !has_scheme(settings->input, "rtsp,rtsps") &&
        !avio_find_protocol_name(settings->input))
        return et_fail(&settings->log, ET_ERR_ARGUMENT,
                       "%s: this FFmpeg was built without that protocol", name);
    if (has_scheme(settings->input, "rtsps") && !settings->source.insecure && !checks_rtsps())
        return et_fail(&settings->log, ET_ERR_ARGUMENT,
                       "%s: this FFmpeg cannot check the certificate of an rtsps server; use a "
                       "newer one, or allow an insecure connection",
                       name);
    if (settings->live) {
        /* Stop probing at the first picture: whatever is read now is answered late. */
        context->max_analyze_duration = 1;
        context->fps_probe_size = 0;
    }
    bool ready = set_picture(&source->options, &settings->source);
    if (et_input_is_url(settings->input) && !context->pb) {
        context->io_open = open_part;
        source->url = complete_url(settings->input, settings->source.password);
        ready = ready && set_network(source, settings);
    } else {
        /* A device is polled, so that it can time out. A playlist may name only other files. */
        context->flags |= context->pb ? 0 : AVFMT_FLAG_NONBLOCK;
        source->url =
            av_asprintf("%s%s", context->pb ? "file:" : "", context->pb ? name : settings->input);
        ready = ready && set(&source->options, "protocol_whitelist", "file");
    }
    return ready && source->url ? ET_OK : ET_ERR_MEMORY;
}

int et_source_connect(AVIOContext **io, const et_reader_settings *settings,
                      const AVIOInterruptCB *interrupt)
{
    et_source source = {.url = complete_url(settings->input, settings->source.password)};
    const int error = source.url && set_network(&source, settings)
                          ? avio_open2(io, source.url, AVIO_FLAG_READ, interrupt, &source.options)
                          : AVERROR(ENOMEM);
    et_source_free(&source);
    return error;
}

void et_source_free(et_source *source)
{
    av_freep(&source->url);
    av_dict_free(&source->options);
}
