#include "runner/gpu/monitor.h"

#include "base/text.h"

#include <dlfcn.h>
#include <string.h>

/* nvmlClocksEventReasons. The others are an idle card, and clocks that an admin has set. */
enum {
    POWER_CAP = 0x4,
    HARDWARE_SLOWDOWN = 0x8,
    SOFTWARE_THERMAL = 0x20,
    HARDWARE_THERMAL = 0x40,
    POWER_BRAKE = 0x80,
    THROTTLED = POWER_CAP | HARDWARE_SLOWDOWN | SOFTWARE_THERMAL | HARDWARE_THERMAL | POWER_BRAKE,
};

static bool find(void *library, const char *symbol, void *slot)
{
    void *function = dlsym(library, symbol);

    memcpy(slot, &function, sizeof function);
    return function != NULL;
}

void monitor_open(struct monitor *monitor, const char *library, const unsigned char uuid[16])
{
    void *loaded = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    int (*start)(void);
    int (*driver_version)(char *version, unsigned size);
    int (*find_card)(const char *uuid, void **card);
    AUTO_TEXT struct text name = {0};

    if (!loaded || !find(loaded, "nvmlInit_v2", &start) ||
        !find(loaded, "nvmlSystemGetDriverVersion", &driver_version) ||
        !find(loaded, "nvmlDeviceGetHandleByUUID", &find_card) ||
        !find(loaded, "nvmlDeviceGetCurrentClocksThrottleReasons", &monitor->clock_reasons) ||
        start() != 0)
        return;

    text_add(&name, "GPU-");
    for (int i = 0; i < 16; i++)
        text_format(&name, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);

    if (driver_version(monitor->driver, sizeof monitor->driver) != 0)
        monitor->driver[0] = '\0';
    if (find_card(text_string(&name), &monitor->card) != 0)
        monitor->card = NULL;
}

bool monitor_is_throttled(const struct monitor *monitor)
{
    unsigned long long reasons;

    return monitor->card && monitor->clock_reasons(monitor->card, &reasons) == 0 &&
           (reasons & THROTTLED) != 0;
}
