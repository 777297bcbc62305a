#include "server/standings/resources.h"

#include "server/http/resources.h"
#include "server/standings/attempts.h"
#include "server/standings/ranking.h"
#include "server/store/leaderboard.h"
#include "server/store/pars.h"

const char *resource_device(const struct request *request)
{
    const struct device *own = queue_device(request->site->queue);
    const char *asked = request_query(request, "device");

    if (!asked || !asked[0] || string_equal(asked, device_kind_name(own->kind)))
        return own->name;
    return string_equal(asked, device_kind_name(DEVICE_CPU)) ? EMULATOR_DEVICE_NAME : asked;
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

static bool has_version(const cJSON *board, const char *version)
{
    const cJSON *listed;

    cJSON_ArrayForEach (listed, json_member(board, "versions")) {
        if (string_equal(json_string(listed, "version", ""), version))
            return true;
    }
    return false;
}

bool resource_leaderboard(struct request *request, int64_t limit, cJSON **out, struct error *err)
{
    struct board_slice slice = {.device = resource_device(request), .limit = limit};
    struct store *store = request->site->store;
    AUTO_JSON cJSON *par = NULL;
    AUTO_JSON cJSON *own = NULL;
    const struct problem *problem;

    if (!resource_problem(request, request->parameter, &problem, err) ||
        !resource_offset(request, &slice.offset, err))
        return false;

    const char *asked = request_query(request, "version");
    slice.problem = problem_id(problem);
    slice.version = asked && asked[0] ? asked : problem_version(problem);

    bool is_current = string_equal(slice.version, problem_version(problem));
    if ((is_current && !par_read(store, problem, slice.device, &par, err)) ||
        !leaderboard_find(store, &slice, request->user.id, &own, err) ||
        !leaderboard_read(store, &slice, out, err))
        return false;

    if (!is_current && !has_version(*out, slice.version)) {
        json_cleanup(out);
        *out = NULL;
        return fail_request(request, MHD_HTTP_NOT_FOUND, err,
                            "%s has no leaderboard for the version \"%.40s\" on this device",
                            slice.problem, slice.version);
    }

    json_add_string(*out, "current_version", problem_version(problem));
    add_copy_or_null(*out, "par", par);
    add_copy_or_null(*out, "own", own);
    return true;
}

static struct ranking_scope scope_of(const struct request *request)
{
    return (struct ranking_scope){request->site->store, request->library, resource_device(request)};
}

bool resource_ranking(struct request *request, int64_t limit, cJSON **out, struct error *err)
{
    struct ranking_scope scope = scope_of(request);
    int64_t offset;

    return resource_offset(request, &offset, err) &&
           ranking_read(&scope, offset, limit, request->user.id, out, err);
}

static bool refuse_profile(struct request *request, struct error *err)
{
    return fail_request(request, MHD_HTTP_NOT_FOUND, err, "no leaderboard has a user \"%.64s\"",
                        request->parameter);
}

bool resource_profile(struct request *request, cJSON **out, struct error *err)
{
    struct ranking_scope scope = scope_of(request);
    struct user user;
    cJSON *profile;

    if (!user_find(scope.store, request->parameter, &user, err))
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
