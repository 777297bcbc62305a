/* /metrics: what has been counted, and the status's figures as gauges. */
#include "base/memory.h"
#include "runner/core/verdict.h"
#include "server/operating/handlers.h"
#include "server/operating/status.h"
#include "server/telemetry/metrics.h"

static const char *const worker_states[] = {"starting", "idle", "busy", "draining", "faulty"};

/* A part of the status that is an array has a sample for each device. */
static const struct gauge {
    const char *name;
    const char *part;
    const char *member;
    const char *help;
} gauges[] = {
    {"judge_queue_length", "queues", "queued", "Submissions that wait for a worker."},
    {"judge_queue_running", "queues", "running", "Submissions that have been given to a worker."},
    {"judge_queue_oldest_wait_seconds", "queues", "oldest_wait_seconds",
     "Age of the oldest submission that waits."},
    {"judge_checks_queued", "background", "checks", "Problems that wait for their check."},
    {"judge_regradings_queued", "background", "regradings", "Submissions that wait in rejudges."},
    {"judge_database_bytes", "storage", "database_bytes", "Size of the database and its log."},
    {"judge_disk_free_bytes", "storage", "disk_free_bytes", "Room left on the database's disk."},
    {"judge_disk_bytes", "storage", "disk_bytes", "Size of the database's disk."},
};

static void write_gauge(struct text *out, const struct gauge *gauge, const cJSON *status)
{
    const cJSON *part = json_member(status, gauge->part);
    const cJSON *row;

    metrics_write_heading(out, gauge->name, "gauge", gauge->help);
    if (!cJSON_IsArray(part)) {
        metrics_write_sample(out, gauge->name, NULL, json_number(part, gauge->member, 0));
        return;
    }

    cJSON_ArrayForEach (row, part)
        metrics_write_sample(out, gauge->name, LABELS("device", json_string(row, "device", "")),
                             json_number(row, gauge->member, 0));
}

/* A device with work and no worker has its zeros, for an alert to see. */
static void write_workers(struct text *out, const cJSON *status)
{
    static const char *const parts[] = {"queues", "workers"};
    AUTO_JSON cJSON *written = cJSON_CreateObject();
    const cJSON *row;

    metrics_write_heading(out, "judge_workers", "gauge", "Workers in each state.");
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        cJSON_ArrayForEach (row, json_member(status, parts[part])) {
            const char *device = json_string(row, "device", "");

            if (json_member(written, device))
                continue;

            cJSON_AddTrueToObject(written, device);
            for (size_t i = 0; i < COUNT_OF(worker_states); i++)
                metrics_write_sample(out, "judge_workers",
                                     LABELS("device", device, "state", worker_states[i]),
                                     status_count_workers(status, device, worker_states[i]));
        }
    }
}

bool scrape_metrics(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *status = cJSON_CreateObject();
    AUTO_TEXT struct text out = {0};

    if (!status_add_figures(request->site, status, err))
        return false;

    metrics_write_heading(&out, "judge_build_info", "gauge", "The running release.");
    metrics_write_sample(&out, "judge_build_info", LABELS("version", JUDGE_VERSION), 1);
    for (size_t i = 0; i < COUNT_OF(gauges); i++)
        write_gauge(&out, &gauges[i], status);
    write_workers(&out, status);

    /* Prometheus sees no increase in a counter that first appears at 1. */
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        metrics_record(METRIC_VERDICTS, LABELS("verdict", verdict_name(verdict)), 0);

    metrics_write(&out);
    return respond(request, "text/plain; version=0.0.4; charset=utf-8", out.data, out.length);
}
