/* The state of the server. Every query goes by an index of unfinished or failed work, so none grows
 * with the submissions that are stored. */
#pragma once

#include "server/http/request.h"

/* The submissions that wait for one type of device, or are being graded on it. */
struct device_queue {
    const char *device;
    int queued;
    int running;
    double oldest_wait_seconds;
};

struct listed_submission {
    int64_t id;
    const char *user;
    const char *problem;
    const char *device;
    const char *time;    /* when it was sent, or for a judge error when it ended */
    const char *message; /* of a judge error; otherwise NULL */
};

struct status {
    struct device_queue *queues;
    size_t queue_count;
    struct worker_status *workers;
    size_t worker_count;
    int64_t queued_checks;
    int64_t queued_regradings;
    uint64_t database_bytes;
    uint64_t disk_free_bytes;
    uint64_t disk_bytes;

    /* These come only with status_read_lists. */
    struct listed_submission *next_up;
    size_t next_up_count;
    struct listed_submission *judge_errors;
    size_t judge_error_count;
};

/* The status starts as {0}, and must be freed even after a failure. */
bool status_read(const struct site *site, struct status *status, struct error *err);
bool status_read_lists(const struct site *site, struct status *status, struct error *err);
void status_free(struct status *status);

#define AUTO_STATUS __attribute__((cleanup(status_free)))

int status_count_workers(const struct status *status, const char *device, enum worker_state state);

/* As GET /api/status gives them. */
cJSON *status_to_json(const struct status *status);
cJSON *device_queue_to_json(const struct device_queue *queue);
cJSON *listed_submission_to_json(const struct listed_submission *submission);
cJSON *workers_to_json(const struct status *status);
