#include "base/meter.h"

#include <time.h>

int64_t et_meter_start(const et_meter *meter)
{
    struct timespec used = {0};
    if (meter->on)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * INT64_C(1000000000) + used.tv_nsec;
}

void et_meter_stop(et_meter *meter, et_stage stage, int64_t started)
{
    if (!started)
        return;
    meter->nanoseconds[stage] += et_meter_start(meter) - started;
    meter->calls[stage]++;
}
