/* What NVIDIA's management library knows of a card. Where it is missing, nothing is known. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MONITOR_LIBRARY "libnvidia-ml.so.1"

/* Starts as {0}. It lasts as long as the process. */
struct monitor {
    void *card;
    int (*clock_reasons)(void *card, unsigned long long *reasons);
    char driver[96]; /* its version, or "" */
};

void monitor_open(struct monitor *monitor, const char *library, const unsigned char uuid[16]);

/* Whether the card is now holding its clocks back, for power or heat. */
bool monitor_is_throttled(const struct monitor *monitor);
