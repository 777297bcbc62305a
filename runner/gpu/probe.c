#include "runner/gpu/probe.h"

#include "base/child.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/message.h"
#include "runner/backend/attributes.h"
#include "runner/gpu/driver.h"
#include "runner/gpu/turn.h"

#include <stdio.h>

#define PROBE_SECONDS 60

/* The probe opens no context, but loading the driver might still disturb a timed round, so it takes
 * every card's turn. It waits for them, and keeps them, only this long: one card that is stuck must
 * not stop the others. */
#define PROBE_TURN_SECONDS 5

struct probe {
    bool found;
    struct device device;
    struct error err;
};

static bool describe_gpu(struct device *device, struct error *err)
{
    const char *action = "describe the GPU";

    if (!driver_open(err) ||
        !driver_check(driver.device_count(&device->visible_count), action, err) ||
        !driver_check(driver.device_name(device->name, sizeof device->name, GPU_DEVICE), action,
                      err) ||
        !driver_check(driver.device_memory(&device->memory_bytes, GPU_DEVICE), action, err) ||
        !driver_check(driver.device_identity(device->uuid, GPU_DEVICE), action, err) ||
        !driver_check(driver.version(&device->driver_version), action, err))
        return false;
    if (!driver_attribute(ATTRIBUTE_SHARES_BY_DESCRIPTOR))
        return fail_system(err, "the driver of the %s cannot share memory between processes",
                           device->name);

    /* From Hopper on, the "a" target adds the instructions that only that chip has. */
    AUTO_FREE char *folder = driver_folder();
    device->kind = DEVICE_GPU;
    snprintf(device->architecture, sizeof device->architecture, "sm_%d%d%s",
             driver_attribute(ATTRIBUTE_MAJOR), driver_attribute(ATTRIBUTE_MINOR),
             driver_attribute(ATTRIBUTE_MAJOR) >= 9 ? "a" : "");
    snprintf(device->driver_folder, sizeof device->driver_folder, "%s", folder);

    /* The bus moves data on both edges of its clock. */
    device->bytes_per_second = 2.0 * 1000 * driver_attribute(ATTRIBUTE_MEMORY_CLOCK_KHZ) *
                               driver_attribute(ATTRIBUTE_MEMORY_BUS_BITS) / 8;
    device->cache_bytes = (uint64_t)driver_attribute(ATTRIBUTE_L2_BYTES);
    device->reaches_host_memory = driver_attribute(ATTRIBUTE_PAGEABLE_MEMORY_ACCESS);
    return true;
}

static void run_probe(int socket, const void *unused)
{
    struct probe probe = {0};

    (void)unused;
    probe.found = describe_gpu(&probe.device, &probe.err);
    message_send_record(socket, &probe, sizeof probe, -1);
}

/* Without the driver's device there is no turn to take, and the probe says what is missing. */
static bool probe_gpu(struct probe *probe, struct error *err)
{
    struct turn turn = NO_TURN;
    struct child child;

    turn_open(TURN_FILE, (const unsigned char[16]){0}, &turn, err);
    turn_take_all(&turn, PROBE_TURN_SECONDS);
    if (!child_start(run_probe, NULL, &child, err)) {
        turn_close(&turn);
        return false;
    }

    if (!descriptor_is_ready(child.socket, PROBE_TURN_SECONDS * 1000))
        turn_release(&turn);
    bool answered = child_receive(&child, PROBE_SECONDS, probe, sizeof *probe, NULL);
    child_stop(&child);
    turn_close(&turn);

    if (!answered)
        return fail_system(err, "the NVIDIA driver crashed or hung when asked for a GPU");
    *err = probe->err;
    return probe->found;
}

bool device_select(enum device_choice choice, struct device *out, struct error *err)
{
    struct probe probe = {0};

    if (choice != DEVICE_CHOICE_CPU && probe_gpu(&probe, err)) {
        *out = probe.device;
        return true;
    }
    if (choice == DEVICE_CHOICE_GPU)
        return device_fail_without_gpu(err->message, err);

    *out = device_emulator(choice == DEVICE_CHOICE_AUTO ? err->message : "");
    out->visible_count = probe.device.visible_count;
    return true;
}
