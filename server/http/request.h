/* One request, and the response that its handler builds. */
#pragma once

#include "base/text.h"
#include "server/http/form.h"
#include "server/http/tls.h"
#include "server/queue/queue.h"
#include "server/store/submissions.h"

#include <microhttpd.h>

#define METRICS_PATH "/metrics"

/* What all requests share. */
struct site {
    struct problem_set *problems;
    struct watcher *watcher;
    struct store *store;
    struct queue *queue;
    struct activity *activity;
    struct gate *gate;
    struct quota quota;
    struct tls tls;
};

struct response {
    unsigned status;
    const char *content_type;
    const char *cache_control; /* NULL: not to be kept */
    struct text body;
    char *location;
    char *cookie;
    char *allow;
    char *disposition; /* for a download */
    int retry_after;   /* seconds; 0 for no such header */
};

struct request {
    const struct site *site;
    struct MHD_Connection *connection;
    const char *method;
    const char *path;

    const struct route *route; /* NULL if none matches */
    char *parameter;           /* the part of the path that the route's * stands for */

    struct text body; /* no more than the route's limit */
    size_t body_size; /* as sent */
    struct form form; /* the body's fields, on a page's route */

    struct user user;
    const char *session; /* the cookie's secret, if that is what named the user */
    int64_t token_id;    /* the API token, if that did */
    bool by_proxy;       /* whether a trusted proxy's header did */

    struct snapshot *snapshot;     /* all the problems, as they were when it arrived */
    const struct library *library; /* the problems that this user may see */
    struct library *narrowed;      /* the same, if that is not all of them */

    const char *error; /* NULL until it has failed; then why, for the page that says so */
    struct response response;
};

void request_free(struct request *request);

/* Each is NULL if the request has none. */
const char *request_header(const struct request *request, const char *name);
const char *request_cookie(const struct request *request, const char *name);
const char *request_query(const struct request *request, const char *name);

/* As request_query, with "" in place of NULL. */
const char *request_query_string(const struct request *request, const char *name);

/* The last header of that name, or NULL, and how many there are. */
const char *request_last_header(const struct request *request, const char *name, size_t *count);

/* Whether the browser reached the server, or the proxy in front, by HTTPS. */
bool request_is_secure(const struct request *request);

/* An address that works from outside, as the one by which the request came does. */
char *request_link(const struct request *request, const char *path, const char *ending);

/* As user_find, but nobody is a 404. */
bool request_find_user(struct request *request, const char *name, struct user *out,
                       struct error *err);

/* Leaves *number as it is if the query has no such argument. */
bool request_query_integer(const struct request *request, const char *name, int64_t minimum,
                           int64_t maximum, int64_t *number, struct error *err);

/* The route's parameter as a row's id; 0, which no row has, if it is no such number. */
int64_t request_id(const struct request *request);

/* Whether a program is asking, so that errors are JSON. */
bool request_is_api(const struct request *request);

/* These set the response, and return true for the handler to return. */
bool respond(struct request *request, const char *content_type, const char *bytes, size_t length);
bool respond_json(struct request *request, cJSON *value); /* and frees it */
bool respond_redirect(struct request *request, const char *location);
bool respond_redirect_to_id(struct request *request, const char *before, int64_t id,
                            const char *after);

/* Sets the status, and /api/COLLECTION/ID as the location of what the request has made. */
bool respond_stored(struct request *request, unsigned status, const char *collection, int64_t id);

/* A handler that fails gets 400 for an ERROR_INPUT and 500 otherwise, unless it chooses:
 *     return fail_status(request, MHD_HTTP_NOT_FOUND);   err is already set
 *     return fail_request(request, MHD_HTTP_FORBIDDEN, err, "..."); */
static inline bool fail_status(struct request *request, unsigned status)
{
    request->response.status = status;
    return false;
}

#define fail_request(request, status, err, ...) \
    (error_set(err, ERROR_INPUT, __VA_ARGS__), fail_status(request, status))
