#include "server/problems/handlers.h"
#include "server/problems/resources.h"
#include "server/solving/resources.h"

#include "base/memory.h"

#include <inttypes.h>

bool api_library(struct request *request, struct error *err)
{
    AUTO_LISTING struct library_listing listing = {0};

    if (!resource_library(request, &listing, err))
        return false;

    cJSON *json = cJSON_CreateObject();
    cJSON *entries = cJSON_AddArrayToObject(json, "problems");
    for (size_t i = 0; i < listing.count; i++)
        cJSON_AddItemToArray(entries, library_entry_to_json(&listing.entries[i], revision_to_json));
    json_add_string(json, "trouble", listing.trouble);
    return respond_json(request, json);
}

static bool respond_revision(struct request *request, const struct revision *revision,
                             bool is_offered, struct error *err)
{

    AUTO_RESULT struct result *result = NULL;

    if (revision->result && !result_parse(revision->result, &result, err))
        return false;

    cJSON *json = revision_to_json(revision);

    json_add(json, "result", result ? result_to_json(result) : NULL);
    cJSON_AddBoolToObject(json, "offered", is_offered);
    return respond_json(request, json);
}

bool api_push(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *body = NULL;
    AUTO_TEXTS struct problem_texts sent = {0};
    AUTO_FREE struct revision *revision = NULL;
    bool is_offered;
    int64_t id;

    if (!json_parse(text_string(&request->body), request->body.length, &body, err))
        return false;

    texts_from_json(body, &sent);
    if (!resource_push(request, &sent, &id, err) ||
        !problem_set_read_revision(request->site->problems, id, &revision, &is_offered, err))
        return false;

    respond_stored(request, MHD_HTTP_ACCEPTED, "revisions", id);
    return respond_revision(request, revision, is_offered, err);
}

bool api_withdraw(struct request *request, struct error *err)
{
    if (!resource_withdraw(request, err))
        return false;

    cJSON *answer = cJSON_CreateObject();

    json_add_string(answer, "withdrawn", request->parameter);
    return respond_json(request, answer);
}

bool api_problem_source(struct request *request, struct error *err)
{
    const struct problem *problem;

    return resource_problem(request, request->parameter, &problem, err) &&
           respond_json(request, problem_pack_whole(problem));
}

bool api_revision(struct request *request, struct error *err)
{
    double deadline;

    if (!resource_deadline(request, &deadline, err))
        return false;

    while (true) {
        struct moment moment = activity_look(request->site->activity, 0);
        AUTO_FREE struct revision *revision = NULL;
        bool is_offered;

        if (!resource_revision(request, &revision, &is_offered, err))
            return false;
        if (revision->status >= REVISION_PASSED ||
            !activity_wait(request->site->activity, 0, &moment, deadline))
            return respond_revision(request, revision, is_offered, err);
    }
}
