/* Stands in for NVIDIA's management library, with one card. MOCK_REASONS says why it is slow. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int nvmlInit_v2(void);
int nvmlSystemGetDriverVersion(char *version, unsigned size);
int nvmlDeviceGetHandleByUUID(const char *uuid, void **card);
int nvmlDeviceGetCurrentClocksThrottleReasons(void *card, unsigned long long *reasons);

static int the_card;

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlSystemGetDriverVersion(char *version, unsigned size)
{
    snprintf(version, size, "1.2.3");
    return 0;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, void **card)
{
    *card = &the_card;
    return strcmp(uuid, "GPU-00010203-0405-0607-0809-0a0b0c0d0eff") != 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *card, unsigned long long *reasons)
{
    const char *given = getenv("MOCK_REASONS");

    *reasons = given ? strtoull(given, NULL, 0) : 0;
    return card != &the_card;
}
