#include "server/http/request.h"

#include "base/memory.h"
#include "server/http/links.h"

#include <inttypes.h>
#include <string.h>

void request_free(struct request *request)
{
    text_free(&request->response.body);
    free(request->response.location);
    free(request->response.cookie);
    free(request->response.allow);
    free(request->response.disposition);

    library_free(request->narrowed);
    snapshot_release(request->snapshot);
    form_free(&request->form);
    text_free(&request->body);
    free(request->parameter);
    free(request);
}

const char *request_header(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_cookie(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_COOKIE_KIND, name);
}

const char *request_query(const struct request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

const char *request_query_string(const struct request *request, const char *name)
{
    const char *value = request_query(request, name);

    return value ? value : "";
}

struct header_search {
    const char *name;
    const char *last;
    size_t count;
};

static enum MHD_Result visit_header(void *context, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    struct header_search *search = context;

    (void)kind;
    if (strcasecmp(name, search->name) == 0) {
        search->last = value;
        search->count++;
    }
    return MHD_YES;
}

const char *request_last_header(const struct request *request, const char *name, size_t *count)
{
    struct header_search search = {.name = name};

    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, visit_header, &search);
    *count = search.count;
    return search.last;
}

bool request_is_secure(const struct request *request)
{
    const char *protocol = request_header(request, "X-Forwarded-Proto");

    return tls_is_on(&request->site->tls) || (protocol && string_equal(protocol, "https"));
}

char *request_link(const struct request *request, const char *path, const char *ending)
{
    const char *host = request_header(request, "Host");

    return xformat("%s://%s%s%s", request_is_secure(request) ? "https" : "http",
                   host ? host : DEFAULT_LISTEN, path, ending);
}

bool request_find_user(struct request *request, const char *name, struct user *out,
                       struct error *err)
{
    return user_find(request->site->store, name, out, err) &&
           (out->id ||
            fail_request(request, MHD_HTTP_NOT_FOUND, err, "there is no user %.100s", name));
}

bool request_query_integer(const struct request *request, const char *name, int64_t minimum,
                           int64_t maximum, int64_t *number, struct error *err)
{
    const char *value = request_query(request, name);

    return !value || string_to_integer(value, minimum, maximum, number) ||
           fail_input(err, "\"%s\" must be a whole number from %" PRId64 " to %" PRId64, name,
                      minimum, maximum);
}

int64_t request_id(const struct request *request)
{
    int64_t id;

    return string_to_integer(request->parameter, 1, INT64_MAX, &id) ? id : 0;
}

bool request_is_api(const struct request *request)
{
    return string_starts_with(request->path, "/api/") || string_equal(request->path, METRICS_PATH);
}

bool respond(struct request *request, const char *content_type, const char *bytes, size_t length)
{
    request->response.content_type = content_type;
    text_free(&request->response.body);
    text_add_bytes(&request->response.body, bytes, length);
    return true;
}

bool respond_json(struct request *request, cJSON *value)
{
    AUTO_FREE char *json = json_print(value);

    cJSON_Delete(value);
    respond(request, "application/json", json, strlen(json));
    text_add_char(&request->response.body, '\n');
    return true;
}

bool respond_stored(struct request *request, unsigned status, const char *collection, int64_t id)
{
    request->response.status = status;
    request->response.location = xformat("/api/%s/%" PRId64, collection, id);
    return true;
}

bool respond_redirect(struct request *request, const char *location)
{
    request->response.status = MHD_HTTP_SEE_OTHER;
    request->response.location = xstrdup(location);
    return true;
}

bool respond_redirect_to_id(struct request *request, const char *before, int64_t id,
                            const char *after)
{
    AUTO_FREE char *location = xformat("%s%" PRId64 "%s", before, id, after);

    return respond_redirect(request, location);
}
