#include "server/http/http.h"

#include "base/memory.h"
#include "server/http/clients.h"
#include "server/http/routes.h"

#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>

#define CONNECTION_LIMIT 2048
#define OTHER_DESCRIPTORS 128 /* for the store, the workers and the log */
#define THREAD_STACK (512 * KIB)
#define IDLE_SECONDS 45U

/* Requests with a large body share this much memory, for their bodies and their responses. */
#define LARGE_BODY (32 * KIB)
#define LARGE_BODIES_LIMIT (24 * MIB)
#define BUSY_RETRY_SECONDS 5
#define BUSY_MESSAGE \
    "the server is taking too many large uploads, so nothing was done: send it again"

/* How often the free pages in the middle of the heaps are given back. */
#define TRIM_SECONDS 5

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

struct http {
    const struct site *site;
    struct http_handler handler;
    struct MHD_Daemon *daemon;
    struct clients *clients;
    atomic_size_t large_bytes;
    pthread_mutex_t large_turn; /* handling a body takes several times its size */
};

/* The library's slot for a request. */
struct exchange {
    struct http *http;
    struct client *client;
    struct request *request;
    size_t counted; /* its part of large_bytes */
    bool shed;      /* whether its body was dropped for lack of room */
};

static void track_client(void *context, struct MHD_Connection *connection, void **slot,
                         enum MHD_ConnectionNotificationCode event)
{
    const struct http *http = context;

    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *slot = client_add(
            http->clients,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else if (*slot)
        client_remove(*slot);
}

void http_supervise(struct http *http, int stop_descriptor)
{
    struct pollfd stop = {.fd = stop_descriptor, .events = POLLIN};

    for (unsigned seconds = 1; poll(&stop, 1, 1000) <= 0; seconds++) {
        clients_drop_late(http->clients);
        if (seconds % TRIM_SECONDS == 0)
            malloc_trim(0);
    }
}

/* False if the large exchanges now hold too much. */
static bool count_bytes(struct exchange *exchange, size_t held)
{
    size_t change = held - exchange->counted; /* wraps for a decrease, and back when added */

    exchange->counted = held;
    return atomic_fetch_add(&exchange->http->large_bytes, change) + change <= LARGE_BODIES_LIMIT;
}

static void shed(struct exchange *exchange)
{
    text_free(&exchange->request->body);
    count_bytes(exchange, 0);
    exchange->shed = true;
}

static void refuse_as_busy(struct request *request)
{
    struct response *response = &request->response;
    bool is_api = request_is_api(request);

    response->status = MHD_HTTP_SERVICE_UNAVAILABLE;
    response->retry_after = BUSY_RETRY_SECONDS;
    response->content_type = is_api ? "application/json" : "text/plain; charset=utf-8";
    text_add(&response->body, is_api ? "{\"error\":\"" BUSY_MESSAGE "\"}\n" : BUSY_MESSAGE "\n");
}

/* A page may give back what was typed, so responses count too, until they have been taken. */
static void handle_large(struct exchange *exchange)
{
    struct request *request = exchange->request;

    pthread_mutex_lock(&exchange->http->large_turn);
    if (count_bytes(exchange, request->body.length)) {
        exchange->http->handler.answer(request);
        form_free(&request->form);
        request->form = (struct form){0};
        text_free(&request->body);
        count_bytes(exchange, request->response.body.length);
    } else {
        shed(exchange);
    }
    pthread_mutex_unlock(&exchange->http->large_turn);
}

static void add_header(struct MHD_Response *reply, const char *name, const char *value)
{
    if (value)
        MHD_add_response_header(reply, name, value);
}

static enum MHD_Result answer(struct exchange *exchange)
{
    struct request *request = exchange->request;
    struct response *response = &request->response;

    client_serve(exchange->client);
    if (exchange->counted)
        handle_large(exchange);
    else if (!exchange->shed)
        exchange->http->handler.answer(request);
    if (exchange->shed)
        refuse_as_busy(request);

    size_t length = response->body.length;
    char *body = text_take(&response->body);
    struct MHD_Response *reply =
        MHD_create_response_from_buffer_with_free_callback(length, body, free);
    if (!reply) {
        free(body);
        return MHD_NO;
    }

    client_send(exchange->client, length);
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
static enum MHD_Result begin(struct exchange *exchange)
{
    struct request *request = exchange->request;
    const char *declared = request_header(request, "Content-Length");
    int64_t size;

    client_await(exchange->client);
    exchange->http->handler.find_route(request);
    if (!declared || string_to_integer(declared, 0, DRAIN_LIMIT, &size))
        return MHD_YES;

    request->body_size = SIZE_MAX;
    return answer(exchange);
}

static enum MHD_Result receive(struct exchange *exchange, const char *bytes, size_t length)
{
    struct request *request = exchange->request;
    size_t limit = request->route ? request->route->body_limit : 0;
    size_t room = request->body_size < limit ? limit - request->body_size : 0;
    size_t wanted = length < room ? length : room;

    /* What lies beyond the limit earns no time. */
    client_received(exchange->client, wanted);
    if (!exchange->shed)
        text_add_bytes(&request->body, bytes, wanted);
    if (request->body.length > LARGE_BODY && !count_bytes(exchange, request->body.length))
        shed(exchange);

    request->body_size += length;
    return request->body_size <= DRAIN_LIMIT ? MHD_YES : MHD_NO;
}

/* Called for the headers, for each piece of the body, and once more at its end. */
static enum MHD_Result advance(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *piece,
                               size_t *piece_size, void **slot)
{
    struct http *http = context;
    struct exchange *exchange = *slot;
    size_t length = *piece_size;

    (void)version;
    *piece_size = 0;

    if (exchange)
        return length > 0 ? receive(exchange, piece, length) : answer(exchange);

    struct request *request = xcalloc(1, sizeof *request);
    request->site = http->site;
    request->connection = connection;
    request->method = method;
    request->path = path;

    *slot = exchange = xcalloc(1, sizeof *exchange);
    exchange->http = http;
    exchange->request = request;
    exchange->client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    return begin(exchange);
}

static void finish(void *context, struct MHD_Connection *connection, void **slot,
                   enum MHD_RequestTerminationCode reason)
{
    struct exchange *exchange = *slot;

    (void)context;
    (void)connection;
    if (!exchange)
        return;

    if (reason == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        client_await(exchange->client);
    count_bytes(exchange, 0);
    request_free(exchange->request);
    free(exchange);
    *slot = NULL;
}

/* As many as there are descriptors for, once their limit has been raised as far as is useful. */
static intptr_t connection_limit(void)
{
    const rlim_t wanted = CONNECTION_LIMIT + OTHER_DESCRIPTORS;
    struct rlimit files;

    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted)
        return CONNECTION_LIMIT;

    files.rlim_cur = files.rlim_max < wanted ? files.rlim_max : wanted;
    setrlimit(RLIMIT_NOFILE, &files);
    return (intptr_t)(files.rlim_cur / 2 > OTHER_DESCRIPTORS ? files.rlim_cur - OTHER_DESCRIPTORS
                                                             : files.rlim_cur / 2);
}

/* Left to itself, glibc keeps eight heaps a core, each as large as it ever was, and stops giving
 * large blocks back once it has seen a few. */
static void tune_allocator(void)
{
    mallopt(M_ARENA_MAX, 4);
    mallopt(M_MMAP_THRESHOLD, 256 * KIB);
    mallopt(M_TRIM_THRESHOLD, 2 * MIB);
}

bool http_start(const struct site *site, struct http_handler handler, int *listener,
                struct http **out, struct error *err)
{
    struct http *http = xcalloc(1, sizeof *http);
    intptr_t connections = connection_limit();
    intptr_t from_one_address = connections * 7 / 8; /* a whole class may share one */
    bool secure = tls_is_on(&site->tls);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, *listener},
        {MHD_OPTION_CONNECTION_LIMIT, connections},
        {MHD_OPTION_PER_IP_CONNECTION_LIMIT, from_one_address},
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
    http->handler = handler;
    http->clients = clients_create((size_t)connections * 5 / 8);
    pthread_mutex_init(&http->large_turn, NULL);
    tune_allocator();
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
    clients_free(http->clients);
    pthread_mutex_destroy(&http->large_turn);
    free(http);
}
