#include "server/http/events.h"

#include "runner/core/verdict.h"
#include "server/http/gate.h"
#include "server/http/routes.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

#include <math.h>

/* Stands for both the method and the pattern of a request that no route takes. */
#define UNROUTED "other"

static void add_origin(cJSON *fields, const struct request *request)
{
    json_add_string(fields, "address", gate_client_exactly(request).text);
    if (request->user.id)
        json_add_string(fields, "user", request->user.name);
}

static double milliseconds(double seconds)
{
    return round(seconds * 1e4) / 10;
}

void event_answered(const struct request *request, double seconds, const struct error *failure)
{
    const char *method = request->route ? request->route->method : UNROUTED;
    const char *pattern = request->route ? request->route->pattern : UNROUTED;
    unsigned status = request->response.status;

    metrics_record(METRIC_REQUESTS,
                   LABELS("method", method, "route", pattern, "status", count_label(status).text),
                   1);
    if (!request_query(request, "wait"))
        metrics_record(METRIC_REQUEST_SECONDS, LABELS("method", method, "route", pattern), seconds);
    if (string_equal(method, "GET") && status < MHD_HTTP_BAD_REQUEST)
        return;

    cJSON *fields = cJSON_CreateObject();
    json_add_string(fields, "method", method);
    json_add_string(fields, "route", pattern);
    json_add_number(fields, "status", status);
    json_add_number(fields, "ms", milliseconds(seconds));
    add_origin(fields, request);

    /* The reason for a refusal may quote what was sent. */
    if (failure && failure->kind != ERROR_INPUT) {
        json_add_string(fields, "message", failure->message);
        log_event(LEVEL_ERROR, "request_failed", fields);
    } else {
        log_event(LEVEL_INFO, "request", fields);
    }
}

void event_account(const struct request *request, const char *event, const char *account,
                   const char *key, const char *value)
{
    cJSON *fields = cJSON_CreateObject();

    if (account[0])
        json_add_string(fields, "account", account);
    json_add_string(fields, key, value);
    add_origin(fields, request);
    log_event(LEVEL_INFO, event, fields);
}

void event_graded(struct store *store, int64_t submission, cJSON *fields)
{
    const char *device = json_string(fields, "device", "");
    const char *verdict = json_string(fields, "verdict", "");
    double seconds = json_number(fields, "seconds", 0);
    AUTO_JSON cJSON *row = NULL;
    struct error ignored;

    if (submission &&
        store_read_one(store,
                       "SELECT users.name AS user,"
                       " (julianday(finished_at) - julianday(s.created_at)) * 86400 AS seconds"
                       " FROM submissions AS s JOIN users ON users.id = user_id WHERE s.id = ?1",
                       VALUES(INTEGER(submission)), &row, &ignored)) {
        double waited = round(fmax(0, json_number(row, "seconds", 0) - seconds) * 1000) / 1000;

        metrics_record(METRIC_VERDICTS, LABELS("verdict", verdict), 1);
        metrics_record(METRIC_WAITING_SECONDS, LABELS("device", device), waited);
        metrics_record(METRIC_GRADING_SECONDS, LABELS("device", device), seconds);
        json_add_string(fields, "user", json_string(row, "user", ""));
        json_add_number(fields, "waiting_seconds", waited);
    }
    log_event(string_equal(verdict, verdict_name(VERDICT_JUDGE_ERROR)) ? LEVEL_ERROR : LEVEL_INFO,
              "graded", fields);
}
