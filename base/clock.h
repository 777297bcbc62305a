#pragma once

#include <pthread.h>
#include <stdbool.h>

/* Seconds on a clock that never jumps; only differences mean anything. */
double clock_seconds(void);

/* Milliseconds until a clock_seconds() deadline, for poll: 0 once it has passed. */
int clock_milliseconds_until(double deadline);

/* Waits on the condition, with the lock held. False once the deadline has passed. */
bool clock_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline);
