#include "runner/worker/status.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define DELIVERY_LIMIT 1000

static const char *const state_names[] = {"starting", "idle", "busy", "draining", "faulty", "gone"};

const char *worker_state_name(enum worker_state state)
{
    return state_names[state];
}

const char *worker_release(const char *device)
{
    return string_equal(device, EMULATOR_DEVICE_NAME) ? JUDGE_VERSION " with model " EMULATOR_MODEL
                                                      : JUDGE_VERSION;
}

cJSON *worker_status_pack(const struct worker_status *report)
{
    cJSON *packed = cJSON_CreateObject();

    json_add_string(packed, "release", worker_release(report->device));
    json_add_string(packed, "name", report->name);
    json_add_string(packed, "device", report->device);
    json_add_string(packed, "state", worker_state_name(report->state));
    json_add_string(packed, "trouble", report->trouble);
    json_add_string(packed, "ticket", report->ticket);
    json_add_number(packed, "delivery", report->delivery);
    cJSON_AddItemToObject(packed, "progress", progress_pack(&report->progress));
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
    struct worker_status report = {
        .delivery = (int)fmax(0, fmin(json_number(packed, "delivery", 0), DELIVERY_LIMIT)),
        .progress = progress_unpack(json_member(packed, "progress")),
    };

    while (!string_equal(json_string(packed, "state", ""), worker_state_name(report.state))) {
        if (report.state++ == WORKER_GONE)
            return false;
    }
    if (!read_label(packed, "name", report.name, sizeof report.name) || !report.name[0] ||
        !read_label(packed, "device", report.device, sizeof report.device) ||
        !read_label(packed, "ticket", report.ticket, sizeof report.ticket))
        return false;
    snprintf(report.trouble, sizeof report.trouble, "%s", json_string(packed, "trouble", ""));

    const char *own = worker_release(report.device);
    if (!string_equal(release, own) && report.state != WORKER_GONE) {
        report.state = WORKER_FAULTY;
        report.device[0] = report.ticket[0] = '\0';
        snprintf(report.trouble, sizeof report.trouble,
                 "It runs release %.40s, and the server runs %s.", release, own);
    }
    *out = report;
    return true;
}
