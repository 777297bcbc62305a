#include "server/http/gate.h"

#include "base/memory.h"
#include "server/http/throttle.h"

#include <sodium.h>
#include <string.h>

#define HASHES_AT_ONCE 4 /* each takes 64 MiB */

static bool listens_on_loopback(int listener)
{
    struct sockaddr_storage bound = {0};
    socklen_t length = sizeof bound;

    if (getsockname(listener, (struct sockaddr *)&bound, &length) != 0)
        return false;

    struct in6_addr address = address_of_socket((struct sockaddr *)&bound);
    return address_is_loopback(&address);
}

bool gate_create(const struct account_policy *policy, struct store *store, int listener,
                 struct gate **out, struct error *err)
{
    struct secret form_key = {0};

    if (sodium_init() < 0)
        return fail_system(err, "cannot start libsodium");
    if (policy->user_header && !form_key_load(store, &form_key, err))
        return false;

    struct gate *gate = xcalloc(1, sizeof *gate);
    gate->policy = *policy;
    gate->throttle = throttle_create();
    gate->form_key = form_key;
    sem_init(&gate->hash_turns, 0, HASHES_AT_ONCE);

    if (policy->sign_up == SIGN_UP_LOCAL &&
        (policy->proxy_count > 0 || !listens_on_loopback(listener)))
        gate->policy.sign_up = SIGN_UP_CLOSED;

    *out = gate;
    return true;
}

void gate_free(struct gate *gate)
{
    if (!gate)
        return;

    sem_destroy(&gate->hash_turns);
    throttle_free(gate->throttle);
    free(gate);
}

/* `host` is a Host header: "localhost:8080", "[::1]:8080". */
static bool names_this_machine(const char *host)
{
    bool bracketed = host[0] == '[';
    const char *start = host + bracketed;
    AUTO_FREE char *name = xstrndup(start, strcspn(start, bracketed ? "]" : ":"));
    struct in6_addr address;

    return strcasecmp(name, "localhost") == 0 ||
           (address_parse(name, &address) && address_is_loopback(&address));
}

/* A proxy or a tunnel on this machine brings the world to a loopback address. */
static bool looks_local(const struct request *request)
{
    static const char *const proxy_headers[] = {"Forwarded",        "X-Forwarded-For",
                                                "X-Forwarded-Host", "X-Forwarded-Proto",
                                                "X-Real-IP",        "Via"};
    const char *host = request_header(request, "Host");

    for (size_t i = 0; i < COUNT_OF(proxy_headers); i++) {
        if (request_header(request, proxy_headers[i]))
            return false;
    }
    return host && names_this_machine(host);
}

bool gate_allows_sign_up(const struct request *request)
{
    enum sign_up sign_up = request->site->gate->policy.sign_up;

    return sign_up == SIGN_UP_LOCAL ? looks_local(request) : sign_up != SIGN_UP_CLOSED;
}

static struct in6_addr peer_address(const struct request *request)
{
    return address_of_socket(
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr);
}

bool gate_vouched_name(struct request *request, const char **out, struct error *err)
{
    const struct account_policy *policy = &request->site->gate->policy;
    struct in6_addr peer = peer_address(request);
    const char *name = NULL;
    size_t count = 0;

    if (policy->user_header && policy_trusts(policy, &peer))
        name = request_last_header(request, policy->user_header, &count);

    /* One of them is the client's own, and there is no telling which. */
    if (count > 1)
        return fail_request(request, MHD_HTTP_FORBIDDEN, err,
                            "the header %s came more than once: the proxy must replace it",
                            policy->user_header);

    *out = name && name[0] ? name : NULL;
    return true;
}

static struct in6_addr client_address(const struct request *request)
{
    size_t count;
    const char *header = request_last_header(request, "X-Forwarded-For", &count);
    AUTO_FREE char *hops = xstrdup(header ? header : "");
    struct in6_addr client = peer_address(request);

    /* Each proxy appends its own peer, so the list is believed from its end. */
    while (policy_trusts(&request->site->gate->policy, &client)) {
        char *comma = strrchr(hops, ',');
        const char *hop = comma ? comma + 1 : hops;
        struct in6_addr earlier;

        if (!address_parse(hop + strspn(hop, " \t"), &earlier))
            break;

        client = earlier;
        *(comma ? comma : hops) = '\0';
    }
    return client;
}

struct address_label gate_client(const struct request *request)
{
    struct in6_addr client = client_address(request);

    return address_holding(&client);
}

struct address_label gate_client_exactly(const struct request *request)
{
    struct in6_addr client = client_address(request);

    return address_describe(&client);
}
