#include "server/nats/answer.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

cJSON *answer_summary(const struct answer *answer)
{
    const struct job_attempt *attempt = &answer->attempt;
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "ticket", answer->ticket);
    json_add_string(json, "device", answer->device);
    json_add_string(json, "worker", attempt->worker);
    if (attempt->end != ATTEMPT_DONE)
        json_add_string(json, attempt->end == ATTEMPT_VOID ? "returned" : "failure",
                        attempt->failure.message);
    json_add_number(json, "seconds", round(attempt->seconds * 1000) / 1000);
    return json;
}

static char *print_with(const struct answer *answer, const struct result *result)
{
    AUTO_JSON cJSON *json = answer_summary(answer);

    if (result)
        json_add(json, "result", result_to_json(result));
    return json_print(json);
}

/* From a shallow copy, so it frees nothing. False if there is none left. */
static bool drop_a_bulky_part(struct result *copy)
{
    if (copy->ptx)
        copy->ptx = NULL;
    else if (copy->profile)
        copy->profile = NULL;
    else if (copy->sass)
        copy->sass = NULL;
    else
        return false;
    return true;
}

char *answer_print(const struct answer *answer, const struct device *device, size_t limit)
{
    const struct result *result = answer->attempt.result;
    char *text = print_with(answer, result);

    if (!result || strlen(text) <= limit)
        return text;

    struct result lighter = *result;
    while (drop_a_bulky_part(&lighter)) {
        free(text);
        text = print_with(answer, &lighter);
        if (strlen(text) <= limit)
            return text;
    }

    AUTO_FREE char *message = xformat(
        "The result is %s bytes, and a worker can send only %s. Print less, or ask the staff "
        "to raise nats-server's max_payload.",
        count_label(strlen(text)).text, count_label(limit).text);
    AUTO_RESULT struct result *failure = result_of_failure(result->problem, device, message);

    free(text);
    return print_with(answer, failure);
}

bool answer_from_json(const cJSON *json, struct answer *out)
{
    const cJSON *result = json_member(json, "result");
    struct job_attempt *attempt = &out->attempt;

    *out = (struct answer){json_string(json, "ticket", NULL), json_string(json, "device", "")};
    if (!out->ticket)
        return false;

    attempt->worker = json_string(json, "worker", "");
    attempt->seconds = json_number(json, "seconds", 0);
    if (json_member(json, "returned")) {
        attempt->end = ATTEMPT_VOID;
    } else if (json_member(json, "failure")) {
        attempt->end = ATTEMPT_DIED;
        error_set(&attempt->failure, ERROR_SYSTEM, "%s", json_string(json, "failure", ""));
    } else if (json_string(result, "message", NULL) &&
               !result_from_json(result, &attempt->result, &attempt->failure)) {
        attempt->end = ATTEMPT_DIED;
    }
    return true;
}
