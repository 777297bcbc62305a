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

bool clock_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline)
{
    int milliseconds = clock_milliseconds_until(deadline);
    struct timespec end;

    clock_gettime(CLOCK_MONOTONIC, &end);
    end.tv_nsec += milliseconds % 1000 * 1000000L;
    end.tv_sec += milliseconds / 1000 + end.tv_nsec / 1000000000L;
    end.tv_nsec %= 1000000000L;

    return milliseconds > 0 && pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &end) == 0;
}
