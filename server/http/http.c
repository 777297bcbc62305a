#include "server/http/http.h"

#include "base/clock.h"
#include "base/memory.h"
#include "server/http/routes.h"

#include <poll.h>
#include <pthread.h>
#include <sys/queue.h>

#define CONNECTION_LIMIT 900U /* within the usual 1,024 descriptors */
#define ADDRESS_LIMIT 700U    /* generous: a whole class may share one address */
#define THREAD_STACK (512 * KIB)
#define IDLE_SECONDS 45U

/* To send a whole request, and again to take its response. The library's own timeout counts only
 * idleness, which a byte now and then would defeat. */
#define EXCHANGE_SECONDS 90

/* A body over its route's limit is read and dropped, so that the client gets to see the refusal.
 * One over this limit is not read at all. */
#define DRAIN_LIMIT (32 * MIB)

static const struct {
    const char *name;
    const char *value;
} fixed_headers[] = {
    {"Content-Security-Policy", "default-src 'none'; style-src 'self'; img-src 'self'; "
                                "script-src 'self'; connect-src 'self'; font-src 'self'; "
                                "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
};

struct client {
    LIST_ENTRY(client) link;
    int socket;
    _Atomic double deadline;
};

struct http {
    const struct site *site;
    struct MHD_Daemon *daemon;
    pthread_mutex_t lock; /* for the list */
    LIST_HEAD(, client) clients;
};

static void track_client(void *context, struct MHD_Connection *connection, void **slot,
                         enum MHD_ConnectionNotificationCode event)
{
    struct http *http = context;
    struct client *client = *slot;

    pthread_mutex_lock(&http->lock);
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        client = xcalloc(1, sizeof *client);
        client->socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        client->deadline = clock_seconds() + EXCHANGE_SECONDS;
        LIST_INSERT_HEAD(&http->clients, client, link);
        *slot = client;
    } else if (client) {
        LIST_REMOVE(client, link);
        free(client);
    }
    pthread_mutex_unlock(&http->lock);
}

static void renew_deadline(struct MHD_Connection *connection)
{
    struct client *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;

    client->deadline = clock_seconds() + EXCHANGE_SECONDS;
}

void http_supervise(struct http *http, int stop_descriptor)
{
    struct pollfd stop = {.fd = stop_descriptor, .events = POLLIN};

    while (poll(&stop, 1, 1000) <= 0) {
        double now = clock_seconds();

        pthread_mutex_lock(&http->lock);
        for (struct client *client = LIST_FIRST(&http->clients); client;
             client = LIST_NEXT(client, link)) {
            if (client->deadline < now)
                shutdown(client->socket, SHUT_RDWR);
        }
        pthread_mutex_unlock(&http->lock);
    }
}

static void add_header(struct MHD_Response *reply, const char *name, const char *value)
{
    if (value)
        MHD_add_response_header(reply, name, value);
}

static enum MHD_Result answer(struct request *request)
{
    struct response *response = &request->response;

    renew_deadline(request->connection);
    route_answer(request);

    struct MHD_Response *reply = MHD_create_response_from_buffer(
        response->body.length, response->body.data, MHD_RESPMEM_MUST_COPY);
    if (!reply)
        return MHD_NO;

    for (size_t i = 0; i < COUNT_OF(fixed_headers); i++)
        add_header(reply, fixed_headers[i].name, fixed_headers[i].value);
    add_header(reply, "Content-Type", response->content_type);
    add_header(reply, "Cache-Control",
               response->cache_control ? response->cache_control : "no-store");
    add_header(reply, "Location", response->location);
    add_header(reply, "Set-Cookie", response->cookie);
    add_header(reply, "Allow", response->allow);
    add_header(reply, "Content-Disposition", response->disposition);
    if (response->retry_after) {
        AUTO_FREE char *seconds = xformat("%d", response->retry_after);

        add_header(reply, "Retry-After", seconds);
    }
    if (response->status == MHD_HTTP_UNAUTHORIZED)
        add_header(reply, "WWW-Authenticate", "Bearer");

    enum MHD_Result queued = MHD_queue_response(request->connection, response->status, reply);
    MHD_destroy_response(reply);
    return queued;
}

/* A response can be queued now, or once the body has ended, but not in between. */
static enum MHD_Result begin(struct request *request)
{
    const char *declared = request_header(request, "Content-Length");
    int64_t size;

    route_find(request);
    if (!declared || string_to_integer(declared, 0, DRAIN_LIMIT, &size))
        return MHD_YES;

    request->body_size = SIZE_MAX;
    return answer(request);
}

static enum MHD_Result receive(struct request *request, const char *bytes, size_t length)
{
    size_t room = route_body_limit(request) - request->body.length;

    text_add_bytes(&request->body, bytes, length < room ? length : room);
    request->body_size += length;
    return request->body_size <= DRAIN_LIMIT ? MHD_YES : MHD_NO;
}

/* Called for the headers, for each piece of the body, and once more at its end. */
static enum MHD_Result advance(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *piece,
                               size_t *piece_size, void **slot)
{
    const struct http *http = context;
    struct request *request = *slot;
    size_t length = *piece_size;

    (void)version;
    *piece_size = 0;

    if (request)
        return length > 0 ? receive(request, piece, length) : answer(request);

    request = xcalloc(1, sizeof *request);
    request->site = http->site;
    request->connection = connection;
    request->method = method;
    request->path = path;
    *slot = request;
    return begin(request);
}

static void finish(void *context, struct MHD_Connection *connection, void **slot,
                   enum MHD_RequestTerminationCode reason)
{
    (void)context;

    if (reason == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        renew_deadline(connection);
    if (*slot)
        request_free(*slot);
    *slot = NULL;
}

bool http_start(const struct site *site, int *listener, struct http **out, struct error *err)
{
    struct http *http = xcalloc(1, sizeof *http);
    bool secure = tls_is_on(&site->tls);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, *listener},
        {MHD_OPTION_CONNECTION_LIMIT, CONNECTION_LIMIT},
        {MHD_OPTION_PER_IP_CONNECTION_LIMIT, ADDRESS_LIMIT},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS},
        {MHD_OPTION_THREAD_STACK_SIZE, THREAD_STACK},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)track_client, http},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)finish},
        {secure ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, site->tls.certificate.data},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, site->tls.key.data},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, TLS_PRIORITIES},
        {MHD_OPTION_END},
    };

    http->site = site;
    pthread_mutex_init(&http->lock, NULL);
    *listener = -1;

    http->daemon =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION |
                             MHD_USE_ITC | (secure ? MHD_USE_TLS : 0),
                         0, NULL, NULL, advance, http, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (!http->daemon) {
        error_set_errno(err, "cannot start the HTTP server");
        http_stop(http);
        return false;
    }
    *out = http;
    return true;
}

void http_stop(struct http *http)
{
    if (http->daemon)
        MHD_stop_daemon(http->daemon);
    pthread_mutex_destroy(&http->lock);
    free(http);
}
