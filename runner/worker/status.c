#include "runner/worker/status.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define DELIVERY_LIMIT 1000

static const char *const state_names[] = {"starting", "idle", "busy", "draining",
                                          "faulty",   "gone", NULL};

const char *worker_state_name(enum worker_state state)
{
    return state_names[state];
}

const char *worker_release(const char *device)
{
    return string_equal(device, EMULATOR_DEVICE_NAME) ? JUDGE_VERSION " with model " EMULATOR_MODEL
                                                      : JUDGE_VERSION;
}

cJSON *worker_status_pack(const struct worker_status *status)
{
    cJSON *packed = cJSON_CreateObject();

    json_add_string(packed, "release", worker_release(status->device));
    json_add_string(packed, "name", status->name);
    json_add_string(packed, "device", status->device);
    json_add_string(packed, "state", worker_state_name(status->state));
    json_add_string(packed, "trouble", status->trouble);
    json_add_string(packed, "ticket", status->ticket);
    json_add_number(packed, "delivery", status->delivery);
    cJSON_AddItemToObject(packed, "progress", progress_to_json(&status->progress));
    return packed;
}

/* False unless it is one printable line that fits. */
static bool read_label(const cJSON *packed, const char *key, char *out, size_t size)
{
    const char *label = json_string(packed, key, "");
    AUTO_FREE char *printable = utf8_printable(label);

    snprintf(out, size, "%s", printable);
    return string_equal(out, label) && !strpbrk(label, "\n\t");
}

bool worker_status_unpack(const cJSON *packed, struct worker_status *out)
{
    const char *release = json_string(packed, "release", "");
    struct worker_status status = {
        .state = json_choice(packed, "state", state_names, WORKER_GONE + 1),
        .delivery = (int)fmax(0, fmin(json_number(packed, "delivery", 0), DELIVERY_LIMIT)),
        .progress = progress_from_json(json_member(packed, "progress")),
    };

    if (status.state > WORKER_GONE ||
        !read_label(packed, "name", status.name, sizeof status.name) || !status.name[0] ||
        !read_label(packed, "device", status.device, sizeof status.device) ||
        !read_label(packed, "ticket", status.ticket, sizeof status.ticket))
        return false;
    snprintf(status.trouble, sizeof status.trouble, "%s", json_string(packed, "trouble", ""));

    const char *own = worker_release(status.device);
    if (!string_equal(release, own) && status.state != WORKER_GONE) {
        status.state = WORKER_FAULTY;
        status.device[0] = status.ticket[0] = '\0';
        snprintf(status.trouble, sizeof status.trouble,
                 "It runs release %.40s, and the server runs %s.", release, own);
    }
    *out = status;
    return true;
}
