/* Measures how fast an input is analysed on this machine, and where the time goes. */
#ifndef EIGENTRACK_BENCH_H
#define EIGENTRACK_BENCH_H

#include <eigentrack/context.h>

typedef enum et_stage {
    ET_STAGE_DECODE,   /* and whatever else no other stage counts */
    ET_STAGE_CUTS,     /* comparing each frame with the one before */
    ET_STAGE_SWEEP,    /* searching for new faces */
    ET_STAGE_FOLLOW,   /* following known ones, and cutting their crops */
    ET_STAGE_DESCRIBE, /* turning crops into features */
    ET_STAGE_MATCH,    /* comparing tracks with the gallery */
    ET_STAGES,
} et_stage;

typedef struct et_stage_cost {
    double seconds; /* of CPU time, over all threads */
    int64_t calls;
} et_stage_cost;

typedef struct et_figures {
    int width, height;
    int64_t frames;
    double footage;  /* seconds of video */
    double start_up; /* seconds to compile the nets, which no other figure counts */
    double analysis; /* seconds to analyse it as a file */
    double decoding; /* seconds to decode every frame and do nothing else */
    et_stage_cost stages[ET_STAGES];
    /* Seconds from a decoded frame to its answer, with the first minute taken as live input. */
    double latency_p50, latency_p95, latency_p99, latency_max;
    int64_t peak_memory; /* bytes, of the whole process, by the end of the analysis */
} et_figures;

/* Reads a file three times. The process should do nothing else meanwhile. */
ET_API int et_bench(et_context *context, const char *path, const et_stop *stop,
                    et_figures *figures);

ET_API const char *et_stage_name(et_stage stage);

#endif
