/* /metrics: what has been counted, and the status's figures as gauges. */
#include "base/memory.h"
#include "runner/core/verdict.h"
#include "server/operating/handlers.h"
#include "server/operating/status.h"
#include "server/telemetry/metrics.h"

static void write_gauge(struct text *out, const char *name, const char *help, double value)
{
    metrics_write_heading(out, name, "gauge", help);
    metrics_write_sample(out, name, NULL, value);
}

static void write_queues(struct text *out, const struct status *status)
{
    static const struct {
        const char *name;
        const char *help;
    } gauges[] = {
        {"judge_queue_length", "Submissions that wait for a worker."},
        {"judge_queue_running", "Submissions that have been given to a worker."},
        {"judge_queue_oldest_wait_seconds", "Age of the oldest submission that waits."},
    };

    for (size_t gauge = 0; gauge < COUNT_OF(gauges); gauge++) {
        metrics_write_heading(out, gauges[gauge].name, "gauge", gauges[gauge].help);

        for (size_t i = 0; i < status->queue_count; i++) {
            const struct device_queue *queue = &status->queues[i];
            double values[] = {queue->queued, queue->running, queue->oldest_wait_seconds};

            metrics_write_sample(out, gauges[gauge].name, LABELS("device", queue->device),
                                 values[gauge]);
        }
    }
}

/* The devices of the queues and then those of the workers, which may repeat. */
static const char *device_at(const struct status *status, size_t index)
{
    return index < status->queue_count ? status->queues[index].device
                                       : status->workers[index - status->queue_count].device;
}

/* A device with work and no worker has its zeros, for an alert to see. */
static void write_workers(struct text *out, const struct status *status)
{
    metrics_write_heading(out, "judge_workers", "gauge", "Workers in each state.");

    for (size_t i = 0; i < status->queue_count + status->worker_count; i++) {
        const char *device = device_at(status, i);
        size_t first = 0;

        while (!string_equal(device_at(status, first), device))
            first++;
        for (enum worker_state state = 0; first == i && state < WORKER_GONE; state++)
            metrics_write_sample(out, "judge_workers",
                                 LABELS("device", device, "state", worker_state_name(state)),
                                 status_count_workers(status, device, state));
    }
}

bool scrape_metrics(struct request *request, struct error *err)
{
    AUTO_STATUS struct status status = {0};
    AUTO_TEXT struct text out = {0};

    if (!status_read(request->site, &status, err))
        return false;

    metrics_write_heading(&out, "judge_build_info", "gauge", "The running release.");
    metrics_write_sample(&out, "judge_build_info", LABELS("version", JUDGE_VERSION), 1);
    write_queues(&out, &status);
    write_gauge(&out, "judge_checks_queued", "Problems that wait for their check.",
                (double)status.queued_checks);
    write_gauge(&out, "judge_regradings_queued", "Submissions that wait in rejudges.",
                (double)status.queued_regradings);
    write_gauge(&out, "judge_database_bytes", "Size of the database and its log.",
                (double)status.database_bytes);
    write_gauge(&out, "judge_disk_free_bytes", "Room left on the database's disk.",
                (double)status.disk_free_bytes);
    write_gauge(&out, "judge_disk_bytes", "Size of the database's disk.",
                (double)status.disk_bytes);
    write_workers(&out, &status);

    /* Prometheus sees no increase in a counter that first appears at 1. */
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        metrics_record(METRIC_VERDICTS, LABELS("verdict", verdict_name(verdict)), 0);

    metrics_write(&out);
    return respond(request, "text/plain; version=0.0.4; charset=utf-8", out.data, out.length);
}
