#include "server/standings/resources.h"

#include "base/memory.h"
#include "server/courses/visibility.h"
#include "server/solving/resources.h"
#include "server/standings/attempts.h"
#include "server/standings/ranking.h"
#include "server/store/leaderboard.h"
#include "server/store/models.h"
#include "server/store/pars.h"

const char *resource_device(const struct request *request)
{
    const struct device *own = queue_device(request->site->queue);
    const char *asked = request_query(request, "device");

    if (!asked || !asked[0] || string_equal(asked, device_kind_name(own->kind)))
        return own->name;
    return string_equal(asked, device_kind_name(DEVICE_CPU)) ? EMULATOR_DEVICE_NAME : asked;
}

static const char *asked_model(const struct request *request)
{
    const char *asked = request_query(request, "model");

    return asked && asked[0] ? asked : NULL;
}

const char *resource_model(const struct request *request, const char *device)
{
    const char *current = model_current(device);
    const char *asked = asked_model(request);

    return asked && current[0] ? asked : current;
}

bool resource_offset(const struct request *request, int64_t *out, struct error *err)
{
    *out = 0;
    return request_query_integer(request, "offset", 0, INT32_MAX, out, err);
}

static void add_copy_or_null(cJSON *object, const char *key, const cJSON *value)
{
    cJSON_AddItemToObject(object, key, value ? cJSON_Duplicate(value, true) : cJSON_CreateNull());
}

/* With a NULL model, of any. */
static bool has_board(const cJSON *boards, const char *version, const char *model)
{
    const cJSON *listed;

    cJSON_ArrayForEach (listed, boards) {
        if (json_string_is(listed, "version", version) &&
            (!model || string_equal(json_string(listed, "model", ""), model)))
            return true;
    }
    return false;
}

/* "versions": those of the "boards" that a query reaches by `version` alone. */
static void add_versions(cJSON *board, const char *current_version)
{
    cJSON *versions = cJSON_AddArrayToObject(board, "versions");
    const cJSON *listed;

    cJSON_ArrayForEach (listed, json_member(board, "boards")) {
        const char *version = json_string(listed, "version", "");

        if (string_equal(version, current_version)
                ? !model_is_outdated(json_string(listed, "model", ""))
                : !has_board(versions, version, NULL))
            cJSON_AddItemToArray(versions, cJSON_Duplicate(listed, true));
    }
}

/* "earlier_models", and whether a rejudge of the problem is due. */
static bool add_models(cJSON *board, struct store *store, struct error *err)
{
    bool due = false;

    models_add_earlier(board, json_member(board, "boards"));
    if (json_member(board, "earlier_models")->child &&
        !outdated_at_problem(store, json_string(board, "problem", ""), &due, err))
        return false;

    cJSON_AddBoolToObject(board, "rejudge_due", due);
    return true;
}

/* A submission's number and time go with the name, since others may know who sent it. */
static void remove_names(cJSON *board, const char *viewer)
{
    cJSON *entry;

    cJSON_ArrayForEach (entry, json_member(board, "entries")) {
        if (json_string_is(entry, "user", viewer))
            continue;

        json_set_null(entry, "user");
        json_set_null(entry, "submission");
        json_set_null(entry, "created_at");
    }
}

static void remove_totals(cJSON *board)
{
    cJSON *listed;

    json_set(board, "total", cJSON_CreateNumber(0));
    cJSON_ArrayForEach (listed, json_member(board, "boards"))
        json_set(listed, "total", cJSON_CreateNumber(0));
}

static bool read_permitted(const struct request *request, struct board_slice slice, cJSON **out,
                           struct error *err)
{
    struct store *store = request->site->store;
    AUTO_JSON cJSON *own = NULL;
    enum board_privacy privacy;

    if (!courses_board_privacy(request, slice.problem, &privacy, err))
        return false;

    if (privacy == BOARD_HIDDEN)
        slice.limit = 0;
    else if (!leaderboard_find(store, &slice, request->user.id, &own, err))
        return false;
    if (!leaderboard_read(store, &slice, out, err))
        return false;

    if (privacy == BOARD_ANONYMOUS)
        remove_names(*out, request->user.name);
    if (privacy == BOARD_HIDDEN)
        remove_totals(*out);
    json_add_string(*out, "privacy", board_privacy_name(privacy));
    add_copy_or_null(*out, "own", own);
    return true;
}

bool resource_leaderboard(struct request *request, int64_t limit, cJSON **out, struct error *err)
{
    struct board_slice slice = {.device = resource_device(request), .limit = limit};
    struct store *store = request->site->store;
    AUTO_FREE char *last_model = NULL;
    AUTO_JSON cJSON *board = NULL;
    AUTO_JSON cJSON *par = NULL;
    const struct problem *problem;

    if (!resource_problem(request, request->parameter, &problem, err) ||
        !resource_offset(request, &slice.offset, err))
        return false;

    const char *asked = request_query(request, "version");
    slice.problem = problem_id(problem);
    slice.model = resource_model(request, slice.device);
    slice.version = asked && asked[0] ? asked : problem_version(problem);

    /* An earlier version may never have been graded under the present model. */
    bool is_current = string_equal(slice.version, problem_version(problem));
    if (!is_current && !asked_model(request) &&
        !leaderboard_find_model(store, &slice, &last_model, err))
        return false;
    if (last_model)
        slice.model = last_model;

    if ((is_current && !par_read(store, problem, slice.device, slice.model, &par, err)) ||
        !read_permitted(request, slice, &board, err) || !add_models(board, store, err))
        return false;

    if ((!is_current || model_is_outdated(slice.model)) &&
        !has_board(json_member(board, "boards"), slice.version, slice.model))
        return fail_request(request, MHD_HTTP_NOT_FOUND, err,
                            "%s has no leaderboard for the version \"%.40s\" on this device%s",
                            slice.problem, slice.version, asked_model(request) ? " and model" : "");

    add_versions(board, problem_version(problem));
    json_add_string(board, "current_version", problem_version(problem));
    add_copy_or_null(board, "par", par);
    *out = board;
    board = NULL;
    return true;
}

static bool find_scope(struct request *request, struct ranking_scope *out, struct error *err)
{
    const char *device = resource_device(request);
    int withheld;

    if (!courses_drop_private_boards(request, &withheld, err))
        return false;

    *out = (struct ranking_scope){request->site->store, request->library, device,
                                  resource_model(request, device), withheld};
    return true;
}

bool resource_ranking(struct request *request, int64_t limit, cJSON **out, struct error *err)
{
    struct ranking_scope scope;
    int64_t offset;

    return resource_offset(request, &offset, err) && find_scope(request, &scope, err) &&
           ranking_read(&scope, offset, limit, request->user.id, out, err);
}

static bool refuse_profile(struct request *request, struct error *err)
{
    return fail_request(request, MHD_HTTP_NOT_FOUND, err, "no leaderboard has a user \"%.64s\"",
                        request->parameter);
}

bool resource_profile(struct request *request, cJSON **out, struct error *err)
{
    struct ranking_scope scope;
    struct user user;
    cJSON *profile;

    if (!find_scope(request, &scope, err) ||
        !user_find(scope.store, request->parameter, &user, err))
        return false;
    if (!user.id)
        return refuse_profile(request, err);
    if (!ranking_read_profile(&scope, &user, &profile, err))
        return false;

    /* An account that is on no board is not public, and neither is the fact that it exists. */
    if (cJSON_GetArraySize(json_member(profile, "devices")) == 0 &&
        !resource_may_see(request, user.name)) {
        cJSON_Delete(profile);
        return refuse_profile(request, err);
    }
    *out = profile;
    return true;
}

bool resource_history(struct request *request, const char *problem, int64_t limit, cJSON **out,
                      struct error *err)
{
    struct attempt_slice slice = {.user_id = request->user.id, .before = INT64_MAX, .limit = limit};

    if (problem && problem[0]) {
        const struct problem *found;

        if (!resource_problem(request, problem, &found, err))
            return false;
        slice.problem = problem_id(found);
    }
    return request_query_integer(request, "before", 1, INT64_MAX, &slice.before, err) &&
           attempts_read(request->site->store, &slice, out, err);
}
