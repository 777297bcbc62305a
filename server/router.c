#include "server/router.h"

#include "base/clock.h"
#include "base/memory.h"
#include "server/http/events.h"
#include "server/http/page.h"
#include "server/http/routes.h"
#include "server/http/session.h"
#include "server/store/openings.h"

#include <string.h>

#define FULL_DISK_RETRY_SECONDS 60

/* Each is in the routes.c of its folder. */
extern const struct route solving_routes[];
extern const struct route account_routes[];
extern const struct route standing_routes[];
extern const struct route course_routes[];
extern const struct route problem_routes[];
extern const struct route rejudge_routes[];
extern const struct route operator_routes[];

static const struct route *const tables[] = {solving_routes, account_routes, standing_routes,
                                             course_routes,  problem_routes, rejudge_routes,
                                             operator_routes};

/* What the pattern's * stands for ("" if it has none), or NULL if the path does not match. */
static char *match(const char *pattern, const char *path)
{
    size_t before = strcspn(pattern, "*");

    if (!pattern[before])
        return string_equal(pattern, path) ? xstrdup("") : NULL;
    if (strncmp(pattern, path, before) != 0)
        return NULL;

    size_t length = strcspn(path + before, "/");
    if (length == 0 || !string_equal(pattern + before + 1, path + before + length))
        return NULL;
    return xstrndup(path + before, length);
}

static void find_route(struct request *request)
{
    const char *method = string_equal(request->method, "HEAD") ? "GET" : request->method;

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct route *route = tables[i]; route->method && !request->route; route++) {
            if (!string_equal(route->method, method))
                continue;

            request->parameter = match(route->pattern, request->path);
            if (request->parameter)
                request->route = route;
        }
    }
}

static bool refuse_unrouted(struct request *request, struct error *err)
{
    AUTO_TEXT struct text methods = {0};

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct route *route = tables[i]; route->method; route++) {
            AUTO_FREE char *parameter = match(route->pattern, request->path);

            if (parameter)
                text_format(&methods, "%s%s", methods.length ? ", " : "", route->method);
        }
    }
    if (methods.length == 0)
        return fail_request(request, MHD_HTTP_NOT_FOUND, err, "there is nothing at this address");

    request->response.allow = text_take(&methods);
    return fail_request(request, MHD_HTTP_METHOD_NOT_ALLOWED, err, "this address takes only %s",
                        request->response.allow);
}

static bool check_size(struct request *request, struct error *err)
{
    size_t limit = request->route->body_limit;

    if (request->body_size <= limit)
        return true;
    if (limit == SOURCE_BODY)
        return fail_request(request, MHD_HTTP_CONTENT_TOO_LARGE, err,
                            "the source is larger than the limit of %s",
                            bytes_label(SOURCE_LIMIT).text);
    return fail_request(request, MHD_HTTP_CONTENT_TOO_LARGE, err,
                        "the request's body is larger than the limit of %s",
                        bytes_label(limit).text);
}

static bool check_role(struct request *request, struct error *err)
{
    enum role needed = request->route->role;

    if (request->user.role >= needed)
        return true;
    if (request->user.id)
        return fail_request(request, MHD_HTTP_FORBIDDEN, err, "this needs the role %s",
                            role_name(needed));

    return fail_request(request, MHD_HTTP_UNAUTHORIZED, err, "%s",
                        request_is_api(request) ? "this needs an API token: send the header "
                                                  "\"Authorization: Bearer TOKEN\""
                                                : "you need to sign in first");
}

/* Leaves in the request's library only the problems that its user may see. */
static bool narrow_library(struct request *request, struct error *err)
{
    if (string_starts_with(request->path, "/static/"))
        return true;
    if (!openings_narrow(request->site->store, &request->user, request->library, &request->narrowed,
                         err))
        return false;

    if (request->narrowed)
        request->library = request->narrowed;
    return true;
}

static bool dispatch(struct request *request, struct error *err)
{
    if (!session_identify(request, err))
        return false;
    if (!request->route)
        return refuse_unrouted(request, err);

    request->snapshot = problem_set_take(request->site->problems);
    request->library = snapshot_library(request->snapshot);
    if (!narrow_library(request, err))
        return false;

    /* The form is read before any refusal, even from a body that was cut short, so that its page
     * can give back what was typed. */
    bool well_formed = request_is_api(request) ||
                       form_parse(&request->form, request->connection, &request->body, err);
    bool changes_state = !string_equal(request->route->method, "GET");

    return check_size(request, err) && well_formed && check_role(request, err) &&
           (!changes_state || session_check_forgery(request, err)) &&
           request->route->handle(request, err);
}

static bool show_error(struct request *request, struct error *err)
{
    if (request_is_api(request)) {
        cJSON *json = cJSON_CreateObject();

        json_add_string(json, "error", request->error);
        return respond_json(request, json);
    }

    unsigned status = request->response.status;
    if (request->route && request->route->form_page && request->route->form_page(request, err))
        return true;

    request->response.status = status;
    if (status == MHD_HTTP_UNAUTHORIZED)
        return sign_in_page(request, err);
    return page_error(request, err);
}

static void answer_failure(struct request *request, const struct error *failure)
{
    struct response *response = &request->response;
    struct error err;

    if (failure->kind == ERROR_FULL) {
        response->status = MHD_HTTP_SERVICE_UNAVAILABLE;
        response->retry_after = FULL_DISK_RETRY_SECONDS;
    } else if (response->status < MHD_HTTP_BAD_REQUEST) {
        response->status =
            failure->kind == ERROR_INPUT ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_INTERNAL_SERVER_ERROR;
    }

    request->error = failure->message;
    if (!show_error(request, &err))
        respond(request, "text/plain; charset=utf-8", failure->message, strlen(failure->message));
}

static void answer(struct request *request)
{
    double start = clock_seconds();
    struct error failure;

    request->response.status = MHD_HTTP_OK;
    bool handled = dispatch(request, &failure);

    if (!handled)
        answer_failure(request, &failure);
    event_answered(request, clock_seconds() - start, handled ? NULL : &failure);
}

const struct http_handler router = {find_route, answer};
