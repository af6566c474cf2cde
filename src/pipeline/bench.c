#include <eigentrack/bench.h>

#include "base/log.h"
#include "pipeline/analysis.h"
#include "pipeline/context.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define LIVE_SECONDS 60

const char *et_stage_name(et_stage stage)
{
    static const char *const names[ET_STAGES] = {"decode", "cuts",     "sweep",
                                                 "follow", "describe", "match"};
    return (unsigned)stage < ET_STAGES ? names[stage] : "unknown";
}

static double cpu_seconds(const struct rusage *use)
{
    return (double)(use->ru_utime.tv_sec + use->ru_stime.tv_sec) +
           (double)(use->ru_utime.tv_usec + use->ru_stime.tv_usec) * 1e-6;
}

static int time_decoding(const et_reader_settings *settings, et_figures *figures)
{
    const double start = et_now();
    et_reader *reader = NULL;
    int status = et_reader_open(&reader, settings);
    for (et_frame frame; !status && !(status = et_reader_next(reader, &frame));) {
        const double rate = et_reader_facts(reader)->rate;
        figures->frames++;
        figures->footage = frame.time + (rate > 0 ? 1 / rate : 0);
        figures->width = frame.picture.width;
        figures->height = frame.picture.height;
        et_picture_release(&frame.picture);
    }
    et_reader_close(&reader);
    figures->decoding = et_now() - start;
    return status == ET_END ? ET_OK : status;
}

static void read_meter(et_meter *meter, double total, et_stage_cost *stages)
{
    for (int i = 0; i < ET_STAGES; i++) {
        stages[i].seconds = (double)atomic_exchange(&meter->nanoseconds[i], 0) * 1e-9;
        stages[i].calls = atomic_exchange(&meter->calls[i], 0);
        total -= stages[i].seconds;
    }
    stages[ET_STAGE_DECODE].seconds = fmax(0, total);
}

static int time_analysis(et_context *context, et_reader_settings settings, et_figures *figures)
{
    et_meter *meter = et_context_parts(context)->meter;
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    meter->on = true;
    const double start = et_now();
    const et_analysis analysis = {.threads = settings.threads};
    settings.threads = et_context_decoders(context, settings.threads);
    settings.may_skip = true;
    et_reader *reader = NULL;
    int status = et_reader_open(&reader, &settings);
    if (!status)
        status = et_analyse(context, reader, &analysis);
    et_reader_close(&reader);
    figures->analysis = et_now() - start;
    meter->on = false;
    getrusage(RUSAGE_SELF, &after);
    read_meter(meter, cpu_seconds(&after) - cpu_seconds(&before), figures->stages);
    figures->stages[ET_STAGE_DECODE].calls = figures->frames;
    figures->peak_memory = (int64_t)after.ru_maxrss * 1024;
    return status;
}

typedef struct stopwatch {
    double arrived;
    ET_ARRAY(double) latencies;
} stopwatch;

static void start_watch(void *opaque)
{
    ((stopwatch *)opaque)->arrived = et_now();
}

static int stop_watch(void *opaque, const et_answer *answer)
{
    (void)answer;
    stopwatch *watch = opaque;
    return ET_APPEND(&watch->latencies, et_now() - watch->arrived) ? ET_OK : ET_ERR_MEMORY;
}

static int ascending(const void *a, const void *b)
{
    return ET_COMPARE(*(const double *)a, *(const double *)b);
}

/* One thread decodes and then analyses each frame, so nothing competes with the analysis. */
static int time_latency(et_context *context, et_reader_settings settings, et_figures *figures)
{
    stopwatch watch = {0};
    const et_analysis analysis = {.stream.live = true,
                                  .threads = 1,
                                  .on_arrival = start_watch,
                                  .on_answer = stop_watch,
                                  .opaque = &watch};
    settings.threads = 1;
    settings.end = LIVE_SECONDS;
    et_reader *reader = NULL;
    int status = et_reader_open(&reader, &settings);
    if (!status)
        status = et_analyse(context, reader, &analysis);
    et_reader_close(&reader);
    double *sorted = watch.latencies.items;
    const size_t count = (size_t)watch.latencies.count;
    if (count) {
        qsort(sorted, count, sizeof *sorted, ascending);
        figures->latency_p50 = sorted[count / 2];
        figures->latency_p95 = sorted[count * 95 / 100];
        figures->latency_p99 = sorted[count * 99 / 100];
        figures->latency_max = sorted[count - 1];
    }
    free(sorted);
    return status;
}

int et_bench(et_context *context, const char *path, const et_stop *stop, et_figures *figures)
{
    const et_parts *parts = et_context_parts(context);
    *figures = (et_figures){0};
    if (!strcmp(path, "-"))
        return et_fail(&parts->log, ET_ERR_ARGUMENT, "a benchmark needs a file, to read it again");
    const et_reader_settings settings = {.input = path,
                                         .threads = et_context_threads(context),
                                         .stop = stop ? *stop : (et_stop){0},
                                         .log = parts->log};
    int status = time_decoding(&settings, figures);
    if (status)
        return status;
    const double start = et_now();
    et_parts_prepare(parts, 1);
    figures->start_up = et_now() - start;
    status = time_analysis(context, settings, figures);
    return status ? status : time_latency(context, settings, figures);
}
