/* Adds up the CPU time of each stage. It starts zeroed, and is safe from any thread. */
#ifndef ET_BASE_METER_H
#define ET_BASE_METER_H

#include <eigentrack/bench.h>

#include <stdatomic.h>

typedef struct et_meter {
    atomic_bool on; /* off, it does not even read the clock */
    atomic_llong nanoseconds[ET_STAGES], calls[ET_STAGES];
} et_meter;

/* Returns what et_meter_stop, on the same thread, needs as `started`. */
int64_t et_meter_start(const et_meter *meter);
void et_meter_stop(et_meter *meter, et_stage stage, int64_t started);

#endif
