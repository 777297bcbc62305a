#include "server/http/events.h"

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
