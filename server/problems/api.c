#include "server/problems/handlers.h"
#include "server/problems/resources.h"
#include "server/solving/resources.h"

#include "base/memory.h"

#include <inttypes.h>

bool api_library(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *library = NULL;

    return resource_library(request, &library, err) && respond_json(request, library);
}

bool api_push(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *body = NULL;
    AUTO_JSON cJSON *revision = NULL;
    int64_t id;

    if (!json_parse(text_string(&request->body), request->body.length, &body, err) ||
        !resource_push(request, body, &id, err) ||
        !problem_set_read_revision(request->site->problems, id, &revision, err))
        return false;

    request->response.status = MHD_HTTP_ACCEPTED;
    request->response.location = xformat("/api/revisions/%" PRId64, id);
    return respond_json(request, revision);
}

bool api_withdraw(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *answer = cJSON_CreateObject();

    json_add_string(answer, "withdrawn", request->parameter);
    return resource_withdraw(request, err) && respond_json(request, answer);
}

bool api_problem_source(struct request *request, struct error *err)
{
    const struct problem *problem;

    if (!resource_problem(request, request->parameter, &problem, err))
        return false;

    AUTO_JSON cJSON *packed = problem_pack_whole(problem);
    return respond_json(request, packed);
}

bool api_revision(struct request *request, struct error *err)
{
    double deadline;

    if (!resource_deadline(request, &deadline, err))
        return false;

    while (true) {
        struct moment moment = activity_look(request->site->activity, 0);
        AUTO_JSON cJSON *revision = NULL;

        if (!resource_revision(request, request->parameter, &revision, err))
            return false;

        const char *status = json_string(revision, "status", "");
        if (string_equal(status, "passed") || string_equal(status, "refused") ||
            !activity_wait(request->site->activity, 0, &moment, deadline))
            return respond_json(request, revision);
    }
}
