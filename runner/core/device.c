#include "runner/core/device.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

/* What the emulator's arguments may take of this machine's memory, both sides together. */
#define EMULATOR_MEMORY (4 * GIB)

static const char *const choice_names[] = {
    [DEVICE_CHOICE_AUTO] = "auto",
    [DEVICE_CHOICE_GPU] = "gpu",
    [DEVICE_CHOICE_CPU] = "cpu",
};

const char *device_choice_name(enum device_choice choice)
{
    return choice_names[choice];
}

bool device_choice_parse(const char *word, enum device_choice *out, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(choice_names); i++) {
        if (string_equal(word, choice_names[i])) {
            *out = (enum device_choice)i;
            return true;
        }
    }
    return fail_input(err, "unknown device \"%.40s\"; it can be auto, gpu or cpu", word);
}

const char *device_kind_name(enum device_kind kind)
{
    return kind == DEVICE_GPU ? "gpu" : "cpu";
}

char *device_visible_alone(int index)
{
    const char *entry = getenv("CUDA_VISIBLE_DEVICES");

    if (!entry)
        return xformat("%d", index);

    for (int skipped = 0; skipped < index && strchr(entry, ','); skipped++)
        entry = strchr(entry, ',') + 1;
    return xstrndup(entry, strcspn(entry, ","));
}

struct device device_emulator(const char *fallback)
{
    struct device device = {
        .kind = DEVICE_CPU,
        .name = EMULATOR_DEVICE_NAME,
        .architecture = "sm_80",
        .memory_bytes = EMULATOR_MEMORY,
    };

    snprintf(device.fallback, sizeof device.fallback, "%s", fallback);
    return device;
}

bool device_fail_without_gpu(const char *why, struct error *err)
{
    return fail_system(err, "there is no GPU to grade on: %s. --device cpu uses the emulator", why);
}
