#include "base/clock.h"

#include <limits.h>
#include <math.h>
#include <time.h>

double clock_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int clock_milliseconds_until(double deadline)
{
    return (int)fmin(fmax(ceil((deadline - clock_seconds()) * 1000), 0), INT_MAX);
}
