/* Sends any bytes down a libmicrohttpd connection, and reads each request that comes out as the
 * server does before it calls a handler: route, addresses, cookies, query and form. */
#include "base/file.h"
#include "server/http/gate.h"
#include "server/http/session.h"
#include "server/router.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static struct gate gate;
static const struct site site = {.gate = &gate};

static void read_headers(struct request *request)
{
    const char *destination = session_destination(request);
    const char *vouched;
    struct error err;
    int64_t number = 1;

    REQUIRE(destination[0] == '/' && destination[1] != '/' && !strpbrk(destination, "\\\t\r\n"));
    REQUIRE(!request->route || !strchr(request->parameter, '/'));
    REQUIRE(gate_client(request).text[0]);

    request_query_integer(request, "page", 1, 1000, &number, &err);
    REQUIRE(number >= 1 && number <= 1000);

    gate_allows_sign_up(request);
    gate_vouched_name(request, &vouched, &err);
    request->session = request_cookie(request, "judge_session");
    session_check_forgery(request, &err);
}

static void read_form(struct request *request)
{
    struct form *form = &request->form;
    struct error err;

    form_parse(form, request->connection, &request->body, &err);
    form_check_text(form, &err);

    REQUIRE(form->count <= FORM_FIELD_LIMIT);
    for (size_t i = 0; i < form->count; i++) {
        REQUIRE(form_field(form, form->fields[i].name));
        free(form_trimmed(form, form->fields[i].name));
    }
}

static enum MHD_Result advance(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *piece,
                               size_t *piece_size, void **slot)
{
    struct request *request = *slot;

    (void)context;
    (void)version;

    if (!request) {
        request = *slot = xcalloc(1, sizeof *request);
        *request = (struct request){
            .site = &site, .connection = connection, .method = method, .path = path};
        router.find_route(request);
    } else if (*piece_size > 0) {
        text_add_bytes(&request->body, piece, *piece_size);
        *piece_size = 0;
    } else {
        return MHD_NO;
    }
    return MHD_YES;
}

/* Here, so that a body need not be as long as its header says. */
static void finish(void *context, struct MHD_Connection *connection, void **slot,
                   enum MHD_RequestTerminationCode reason)
{
    (void)context;
    (void)connection;
    (void)reason;

    if (*slot) {
        read_form(*slot);
        read_headers(*slot);
        request_free(*slot);
    }
    *slot = NULL;
}

static struct MHD_Daemon *start(void)
{
    struct error err;

    REQUIRE(policy_trust_proxy(&gate.policy, "127.0.0.0/8", &err) &&
            policy_set_user_header(&gate.policy, "X-User", &err));
    return MHD_start_daemon(MHD_USE_NO_LISTEN_SOCKET, 0, NULL, NULL, advance, NULL,
                            MHD_OPTION_NOTIFY_COMPLETED, finish, NULL, MHD_OPTION_END);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct MHD_Daemon *server;
    struct sockaddr_in peer = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int ends[2];

    if (!server)
        server = start();
    REQUIRE(server && socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);

    AUTO_CLOSE int client = ends[0];
    descriptor_write(client, data, size);
    shutdown(client, SHUT_WR);

    REQUIRE(MHD_add_connection(server, ends[1], (struct sockaddr *)&peer, sizeof peer) == MHD_YES);
    do
        MHD_run(server);
    while (MHD_get_daemon_info(server, MHD_DAEMON_INFO_CURRENT_CONNECTIONS)->num_connections > 0);
    return 0;
}
