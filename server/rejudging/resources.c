#include "server/rejudging/resources.h"

#include "base/memory.h"
#include "server/rejudging/rights.h"
#include "server/solving/resources.h"
#include "server/standings/selection.h"
#include "server/store/baselines.h"
#include "server/store/models.h"
#include "server/store/rejudges.h"

#include <inttypes.h>

static bool start(struct request *request, struct new_rejudge rejudge, int64_t *id,
                  struct error *err)
{
    rejudge.started_by = request->user.id;
    if (!rejudge_add(request->site->store, &rejudge, id, err))
        return false;

    queue_announce(request->site->queue);
    return true;
}

static bool start_for_problem(struct request *request, const char *name, int64_t *id,
                              struct error *err)
{
    const struct problem *problem;

    return resource_problem(request, name, &problem, err) &&
           start(request, (struct new_rejudge){.problem = name, .subject = name}, id, err);
}

static bool start_for_user(struct request *request, const char *name, int64_t *id,
                           struct error *err)
{
    struct user user;

    if (!user_find(request->site->store, name, &user, err))
        return false;
    if (!user.id)
        return fail_request(request, MHD_HTTP_NOT_FOUND, err, "there is no user \"%.64s\"", name);
    return start(request, (struct new_rejudge){.user_id = user.id, .subject = user.name}, id, err);
}

static bool start_for_assignment(struct request *request, double number, int64_t *id,
                                 struct error *err)
{
    AUTO_FREE char *spelt = xformat("%.15g", number);
    AUTO_JSON cJSON *found = NULL;
    struct new_rejudge rejudge = {0};

    if (string_to_integer(spelt, 1, INT64_MAX, &rejudge.assignment_id) &&
        !rights_read_assignments(request, rejudge.assignment_id, &found, err))
        return false;

    rejudge.subject = json_string(cJSON_GetArrayItem(found, 0), "title", NULL);
    if (!rejudge.subject)
        return fail_request(request, MHD_HTTP_NOT_FOUND, err,
                            "there is no assignment %s in a course that you teach", spelt);
    return start(request, rejudge, id, err) &&
           rights_share(request, *id, row_integer(cJSON_GetArrayItem(found, 0), "course_id"), err);
}

static bool start_for_model(struct request *request, const char *model, int64_t *id,
                            struct error *err)
{
    AUTO_FREE char *versions = library_versions(request->library);

    if (!model_is_outdated(model))
        return fail_input(
            err, "\"%.40s\" is not an earlier timing model: the present one is " EMULATOR_MODEL,
            model);
    return start(request,
                 (struct new_rejudge){.model = model, .versions = versions, .subject = model}, id,
                 err);
}

bool resource_rejudge_start(struct request *request, const cJSON *wanted, int64_t *id,
                            struct error *err)
{
    const char *problem = json_string(wanted, "problem", NULL);
    const char *user = json_string(wanted, "user", NULL);
    const char *model = json_string(wanted, "model", NULL);
    const cJSON *assignment = json_member(wanted, "assignment");

    if (cJSON_GetArraySize(wanted) == 1) {
        if (problem)
            return start_for_problem(request, problem, id, err);
        if (user)
            return start_for_user(request, user, id, err);
        if (model)
            return start_for_model(request, model, id, err);
        if (cJSON_IsNumber(assignment))
            return start_for_assignment(request, assignment->valuedouble, id, err);
    }
    return fail_input(err,
                      "name one thing to rejudge: a \"problem\" by its id, a \"user\" by name, "
                      "an \"assignment\" by its number or an earlier \"model\" by name");
}

bool resource_rejudges(struct request *request, cJSON **out, struct error *err)
{
    AUTO_JSON cJSON *rejudges = cJSON_CreateArray();
    AUTO_JSON cJSON *rows = NULL;
    const cJSON *row;

    if (!rights_read_rejudges(request, 0, LISTED_REJUDGES, &rows, err))
        return false;

    cJSON_ArrayForEach (row, rows) {
        AUTO_JSON cJSON *rejudge = NULL;

        if (!rejudge_read(request->site->store, row_integer(row, "id"), &rejudge, err))
            return false;
        cJSON_AddItemToArray(rejudges, rejudge);
        rejudge = NULL;
    }
    *out = rejudges;
    rejudges = NULL;
    return true;
}

bool resource_rejudge_id(struct request *request, int64_t *out, struct error *err)
{
    AUTO_JSON cJSON *found = NULL;

    if (string_to_integer(request->parameter, 1, INT64_MAX, out) &&
        !rights_read_rejudges(request, *out, 1, &found, err))
        return false;
    return cJSON_GetArraySize(found) > 0 ||
           fail_request(request, MHD_HTTP_NOT_FOUND, err,
                        "there is no rejudge \"%.40s\", or it is not yours", request->parameter);
}

bool resource_rejudge(struct request *request, int64_t id, cJSON **out, struct error *err)
{
    struct store *store = request->site->store;
    AUTO_JSON cJSON *rejudge = NULL;
    cJSON *changes;
    int64_t offset;

    /* The changes are read second, so that those of a rejudge that is ready are all there. */
    if (!resource_offset(request, &offset, err) || !rejudge_read(store, id, &rejudge, err) ||
        !rejudge_read_changes(store, id, offset, LISTED_CHANGES + 1, &changes, err))
        return false;

    AUTO_JSON cJSON *extra = cJSON_DetachItemFromArray(changes, LISTED_CHANGES);
    cJSON_AddItemToObject(rejudge, "changes", changes);
    cJSON_AddItemToObject(rejudge, "next",
                          extra ? cJSON_CreateNumber((double)(offset + LISTED_CHANGES))
                                : cJSON_CreateNull());
    *out = rejudge;
    rejudge = NULL;
    return true;
}

/* The rights are judged only once every result is in: the last could come between them and the
 * applying. */
static bool check_apply(struct request *request, int64_t id, const char *versions,
                        struct error *err)
{
    AUTO_JSON cJSON *rejudge = NULL;

    if (!rejudge_read(request->site->store, id, &rejudge, err))
        return false;

    const char *status = json_string(rejudge, "status", "");
    if (string_equal(status, "running"))
        return fail_request(request, MHD_HTTP_CONFLICT, err,
                            "rejudge %" PRId64 " is still running, with %" PRId64 " to go", id,
                            row_integer(rejudge, "total") -
                                row_integer(json_member(rejudge, "counts"), "done"));
    if (!string_equal(status, "ready"))
        return true;
    if (!rights_check_apply(request, id, err))
        return false;

    return baselines_check_rejudge(request->site->store, id, versions, err) ||
           (err->kind == ERROR_INPUT && fail_status(request, MHD_HTTP_CONFLICT));
}

bool resource_rejudge_end(struct request *request, enum rejudge_ending ending, int64_t *id,
                          struct error *err)
{
    AUTO_FREE char *versions = library_versions(request->library);
    struct store *store = request->site->store;

    if (!resource_rejudge_id(request, id, err) ||
        (ending == REJUDGE_APPLY && !check_apply(request, *id, versions, err)))
        return false;
    if (ending == REJUDGE_APPLY ? rejudge_apply(store, *id, versions, err)
                                : rejudge_discard(store, *id, err))
        return true;
    return err->kind == ERROR_INPUT && fail_status(request, MHD_HTTP_CONFLICT);
}
