#include "base/memory.h"
#include "server/rejudging/handlers.h"
#include "server/rejudging/json.h"
#include "server/rejudging/resources.h"
#include "server/solving/resources.h"
#include "server/store/earlier_results.h"

#include <inttypes.h>

static bool respond_rejudge(struct request *request, int64_t id, struct error *err)
{
    AUTO_REJUDGE_REPORT struct rejudge_report report = {0};

    if (!resource_rejudge(request, id, &report, err))
        return false;

    cJSON *json = rejudge_to_json(report.rejudge);
    cJSON *changes = cJSON_AddArrayToObject(json, "changes");
    for (size_t i = 0; i < report.change_count; i++)
        cJSON_AddItemToArray(changes, change_to_json(&report.changes[i], change_side_to_json));
    json_add_nonzero(json, "next", report.next);
    return respond_json(request, json);
}

/* A body with any other member, or with more than one, wishes for nothing. */
static struct rejudge_wish read_wish(const cJSON *body)
{
    if (cJSON_GetArraySize(body) != 1)
        return (struct rejudge_wish){0};

    return (struct rejudge_wish){
        .problem = json_string(body, "problem", NULL),
        .user = json_string(body, "user", NULL),
        .model = json_string(body, "model", NULL),
        .has_assignment = cJSON_IsNumber(json_member(body, "assignment")),
        .assignment = json_number(body, "assignment", 0),
    };
}

bool api_rejudges(struct request *request, struct error *err)
{
    cJSON *rejudges = NULL;

    return resource_rejudges(request, rejudge_to_json, &rejudges, err) &&
           respond_json(request, rejudges);
}

bool api_rejudge_start(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *body = NULL;
    int64_t id;

    if (!json_parse(text_string(&request->body), request->body.length, &body, err))
        return false;

    struct rejudge_wish wish = read_wish(body);
    if (!resource_rejudge_start(request, &wish, &id, err))
        return false;

    respond_stored(request, MHD_HTTP_ACCEPTED, "rejudges", id);
    return respond_rejudge(request, id, err);
}

bool api_rejudge(struct request *request, struct error *err)
{
    int64_t id;

    return resource_rejudge_id(request, &id, err) && respond_rejudge(request, id, err);
}

bool api_rejudge_apply(struct request *request, struct error *err)
{
    int64_t id;

    return resource_rejudge_end(request, REJUDGE_APPLY, &id, err) &&
           respond_rejudge(request, id, err);
}

bool api_rejudge_discard(struct request *request, struct error *err)
{
    int64_t id;

    return resource_rejudge_end(request, REJUDGE_DISCARD, &id, err) &&
           respond_rejudge(request, id, err);
}

bool api_outdated(struct request *request, struct error *err)
{
    AUTO_FREE struct outdated_count *outdated = NULL;
    size_t count;

    return outdated_read(request->site->store, request->library, &outdated, &count, err) &&
           respond_json(request, outdated_to_json(outdated, count));
}

bool api_earlier_results(struct request *request, struct error *err)
{
    AUTO_SUBMISSION struct submission *submission = NULL;
    AUTO_EARLIER_RESULTS struct earlier_results earlier = {0};
    int64_t id;

    return resource_submission_id(request, &id, err) &&
           resource_find_submission(request, id, &submission, err) &&
           earlier_results_read(request->site->store, id, &earlier, err) &&
           respond_json(request, earlier_results_to_json(&earlier));
}
