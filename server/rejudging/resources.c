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
    AUTO_FREE struct managed_assignment *found = NULL;
    struct new_rejudge rejudge = {0};

    if (string_to_integer(spelt, 1, INT64_MAX, &rejudge.assignment_id) &&
        !rights_read_assignments(request, rejudge.assignment_id, &found, NULL, err))
        return false;
    if (!found)
        return fail_request(request, MHD_HTTP_NOT_FOUND, err,
                            "there is no assignment %s in a course that you teach", spelt);

    rejudge.subject = found->title;
    return start(request, rejudge, id, err) && rights_share(request, *id, found->course_id, err);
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

bool resource_rejudge_start(struct request *request, const struct rejudge_wish *wish, int64_t *id,
                            struct error *err)
{
    if (!!wish->problem + !!wish->user + !!wish->model + wish->has_assignment == 1) {
        if (wish->problem)
            return start_for_problem(request, wish->problem, id, err);
        if (wish->user)
            return start_for_user(request, wish->user, id, err);
        if (wish->model)
            return start_for_model(request, wish->model, id, err);
        return start_for_assignment(request, wish->assignment, id, err);
    }
    return fail_input(err,
                      "name one thing to rejudge: a \"problem\" by its id, a \"user\" by name, "
                      "an \"assignment\" by its number or an earlier \"model\" by name");
}

bool resource_rejudges(struct request *request, cJSON *(*write)(const struct rejudge *rejudge),
                       cJSON **out, struct error *err)
{
    AUTO_JSON cJSON *list = cJSON_CreateArray();
    AUTO_FREE struct rejudge_id *visible = NULL;
    size_t count;

    if (!rights_read_rejudges(request, 0, LISTED_REJUDGES, &visible, &count, err))
        return false;

    for (size_t i = 0; i < count; i++) {
        AUTO_FREE struct rejudge *rejudge = NULL;

        if (!rejudge_read(request->site->store, visible[i].id, &rejudge, err))
            return false;
        cJSON_AddItemToArray(list, write(rejudge));
    }
    *out = list;
    list = NULL;
    return true;
}

bool resource_rejudge_id(struct request *request, int64_t *out, struct error *err)
{
    AUTO_FREE struct rejudge_id *found = NULL;

    if (string_to_integer(request->parameter, 1, INT64_MAX, out) &&
        !rights_read_rejudges(request, *out, 1, &found, NULL, err))
        return false;
    return found ||
           fail_request(request, MHD_HTTP_NOT_FOUND, err,
                        "there is no rejudge \"%.40s\", or it is not yours", request->parameter);
}

bool resource_rejudge(struct request *request, int64_t id, struct rejudge_report *report,
                      struct error *err)
{
    struct store *store = request->site->store;
    int64_t offset;

    /* The changes are read second, so that those of a rejudge that is ready are all there. */
    if (!resource_offset(request, &offset, err) ||
        !rejudge_read(store, id, &report->rejudge, err) ||
        !rejudge_read_changes(store, id, offset, LISTED_CHANGES + 1, &report->changes,
                              &report->change_count, err))
        return false;

    if (report->change_count > LISTED_CHANGES) {
        report->change_count = LISTED_CHANGES;
        report->next = offset + LISTED_CHANGES;
    }
    return true;
}

void rejudge_report_free(struct rejudge_report *report)
{
    free(report->rejudge);
    free(report->changes);
}

/* The rights are judged only once every result is in: the last could come between them and the
 * applying. */
static bool check_apply(struct request *request, int64_t id, const char *versions,
                        struct error *err)
{
    AUTO_FREE struct rejudge *rejudge = NULL;

    if (!rejudge_read(request->site->store, id, &rejudge, err))
        return false;

    if (rejudge->status == REJUDGE_RUNNING)
        return fail_request(request, MHD_HTTP_CONFLICT, err,
                            "rejudge %" PRId64 " is still running, with %d to go", id,
                            rejudge->total - rejudge->done);
    if (rejudge->status != REJUDGE_READY)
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
