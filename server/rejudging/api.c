#include "base/memory.h"
#include "server/rejudging/handlers.h"
#include "server/rejudging/resources.h"
#include "server/solving/resources.h"
#include "server/store/models.h"
#include "server/store/rejudges.h"

#include <inttypes.h>

static bool respond_rejudge(struct request *request, int64_t id, struct error *err)
{
    AUTO_JSON cJSON *rejudge = NULL;

    return resource_rejudge(request, id, &rejudge, err) && respond_json(request, rejudge);
}

bool api_rejudges(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *rejudges = NULL;

    return resource_rejudges(request, &rejudges, err) && respond_json(request, rejudges);
}

bool api_rejudge_start(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *body = NULL;
    int64_t id;

    if (!json_parse(text_string(&request->body), request->body.length, &body, err) ||
        !resource_rejudge_start(request, body, &id, err))
        return false;

    request->response.status = MHD_HTTP_ACCEPTED;
    request->response.location = xformat("/api/rejudges/%" PRId64, id);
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
    AUTO_JSON cJSON *outdated = NULL;

    return outdated_read(request->site->store, request->library, &outdated, err) &&
           respond_json(request, outdated);
}

bool api_earlier_results(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *submission = NULL;
    AUTO_JSON cJSON *earlier = NULL;
    struct moment moment;
    int64_t id;

    return resource_submission_id(request, &id, err) &&
           resource_submission(request, id, &submission, &moment, err) &&
           rejudge_read_earlier(request->site->store, id, &earlier, err) &&
           respond_json(request, earlier);
}
