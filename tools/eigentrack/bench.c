/* eigentrack bench */
#include "cli.h"

#include <eigentrack/bench.h>

#include <jansson.h>
#include <stdio.h>

static double share_of(const et_figures *f, et_stage stage)
{
    double total = 0;
    for (int i = 0; i < ET_STAGES; i++)
        total += f->stages[i].seconds;
    return total > 0 ? f->stages[stage].seconds / total : 0;
}

static void print_table(const et_figures *f)
{
    const double frames = (double)f->frames;
    printf("%lld frames of %d x %d, %.1f s\n\n", (long long)f->frames, f->width, f->height,
           f->footage);
    printf("%-16s%10s%12s\n", "", "frames/s", "real time");
    printf("%-16s%10.0f%11.1fx\n", "analysis", frames / f->analysis, f->footage / f->analysis);
    printf("%-16s%10.0f%11.1fx\n\n", "decoding alone", frames / f->decoding,
           f->footage / f->decoding);
    printf("%-16s%10s%12s%10s\n", "stage", "share", "ms a frame", "calls");
    for (int i = 0; i < ET_STAGES; i++)
        printf("%-16s%9.1f%%%12.3f%10lld\n", et_stage_name(i), 100 * share_of(f, i),
               1000 * f->stages[i].seconds / frames, (long long)f->stages[i].calls);
    printf("\n%-16sp50 %.1f, p95 %.1f, p99 %.1f, max %.1f ms\n", "live latency",
           1000 * f->latency_p50, 1000 * f->latency_p95, 1000 * f->latency_p99,
           1000 * f->latency_max);
    printf("%-16s%.2f s\n%-16s%.0f MB\n", "start-up", f->start_up, "peak memory",
           (double)f->peak_memory / 1e6);
}

static json_t *stages_json(const et_figures *f)
{
    json_t *stages = json_object();
    for (int i = 0; i < ET_STAGES; i++)
        if (json_object_set_new(stages, et_stage_name(i),
                                json_pack("{sf sf sI}", "share", share_of(f, i), "cpu_seconds",
                                          f->stages[i].seconds, "calls",
                                          (json_int_t)f->stages[i].calls))) {
            json_decref(stages);
            return NULL;
        }
    return stages;
}

static int print_json(const et_figures *f)
{
    const double frames = (double)f->frames;
    json_t *report = json_pack(
        "{sI si si sf sf sf sf so s{sf sf sf sf} sf sI}", "frames", (json_int_t)f->frames, "width",
        f->width, "height", f->height, "seconds", f->footage, "fps", frames / f->analysis,
        "real_time", f->footage / f->analysis, "decode_fps", frames / f->decoding, "stages",
        stages_json(f), "latency_ms", "p50", 1000 * f->latency_p50, "p95", 1000 * f->latency_p95,
        "p99", 1000 * f->latency_p99, "max", 1000 * f->latency_max, "start_up_seconds", f->start_up,
        "peak_memory_bytes", (json_int_t)f->peak_memory);
    if (!report)
        return ET_ERR_MEMORY;
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(report);
    return ET_OK;
}

int run_bench(cli_state *cli)
{
    bool as_json = false;
    const cli_option options[] = {
        gallery_option(cli, false),
        {.name = "json", .help = "print JSON in place of the table", .flag = &as_json},
        CONTEXT_OPTIONS(cli),
        {0}};
    const cli_usage usage = {
        .synopsis = "[OPTION]... INPUT",
        .about = "Measures how fast a video is analysed on this machine, beside decoding alone,\n"
                 "and where the time goes. Latency is from a decoded frame to its answer, with\n"
                 "the first minute taken as live input.",
        .examples = "eigentrack bench -g people.db meeting.mp4\n"
                    "eigentrack bench --json --threads 1 meeting.mp4 | jq .fps",
        .options = options,
        .least = 1,
        .most = 1};
    options_parse(&cli->arguments, &usage);
    et_context *context;
    et_figures figures;
    int status = et_context_open(&context, &cli->settings);
    if (!status)
        status = et_bench(context, cli->arguments.items[0], &cli->stop, &figures);
    et_context_close(&context);
    if (!status && !as_json)
        print_table(&figures);
    return !status && as_json ? print_json(&figures) : status;
}
