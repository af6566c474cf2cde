/* Standard error: messages, and a progress bar below them. */
#include "cli.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_CELLS = 20 };
static const double REDRAW_SECONDS = 0.1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* protects stderr and the bar */
static struct {
    bool shown;
    double started, drawn;
} bar;

/* A file's name may hold anything, and must not break the line or steer the terminal. */
static void put_printable(const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        (void)fputc(*c < ' ' || *c == 0x7f ? '?' : *c, stderr);
}

static void wipe_bar(void)
{
    if (bar.shown)
        (void)fputs("\r\033[K", stderr);
    (void)fflush(stderr);
    bar.shown = false;
}

void console_clear(void)
{
    pthread_mutex_lock(&lock);
    wipe_bar();
    pthread_mutex_unlock(&lock);
}

static void write_line(void *opaque, et_log_level level, const char *message)
{
    const cli_state *cli = opaque;
    if (level > (cli->verbose ? ET_LOG_DEBUG : cli->quiet ? ET_LOG_WARNING : ET_LOG_INFO))
        return;
    pthread_mutex_lock(&lock);
    wipe_bar();
    if (level <= ET_LOG_WARNING)
        (void)fprintf(stderr, "%s: %s", cli->program, level == ET_LOG_WARNING ? "warning: " : "");
    put_printable(message);
    (void)fputc('\n', stderr);
    pthread_mutex_unlock(&lock);
}

et_log console_log(cli_state *cli)
{
    (void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    return (et_log){write_line, cli};
}

void console_say(const cli_state *cli, et_log_level level, const char *format, ...)
{
    char message[8192];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(message, sizeof message, format, values);
    va_end(values);
    cli->settings.log.write(cli->settings.log.opaque, level, message);
}

static void draw_bar(double share, double elapsed, const char *label)
{
    (void)fputs("\r\033[K\033[?7l", stderr); /* the terminal cuts the line rather than wrap it */
    if (share >= 0) {
        (void)fprintf(stderr, "%3d%% [%-*.*s] ", (int)(share * 100), BAR_CELLS,
                      (int)(share * BAR_CELLS), "####################");
        if (share > 0.001 && elapsed > 1) {
            const long left = lround(elapsed * (1 - share) / share);
            (void)fprintf(stderr, "%ld:%02ld left  ", left / 60, left % 60);
        }
    }
    put_printable(label);
    (void)fputs("\033[?7h", stderr);
    (void)fflush(stderr);
}

void console_progress(const cli_state *cli, double share, const char *label)
{
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const double now = (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
    pthread_mutex_lock(&lock);
    if (!cli->quiet && now - bar.drawn >= REDRAW_SECONDS) {
        if (bar.started == 0)
            bar.started = now;
        bar.drawn = now;
        bar.shown = isatty(STDERR_FILENO);
        if (bar.shown)
            draw_bar(fmin(share, 1), now - bar.started, label);
    }
    pthread_mutex_unlock(&lock);
}
