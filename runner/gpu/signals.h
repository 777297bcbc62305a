/* Host memory through which the stopwatch and its kernels tell each other how far they are. */
#pragma once

#include <stdint.h>

struct signals {
    uint64_t holding;  /* the device has reached `hold` */
    uint64_t released; /* the host lets it go on */
    uint64_t password; /* the lap has ended */
};
