#pragma once

/* Seconds on a clock that never jumps; only differences mean anything. */
double clock_seconds(void);

/* Milliseconds until a clock_seconds() deadline, for poll: 0 once it has passed. */
int clock_milliseconds_until(double deadline);
