#include "server/http/listener.h"

#include "base/file.h"
#include "base/memory.h"

#include <netdb.h>
#include <string.h>
#include <sys/socket.h>

static bool resolve(const char *address, struct addrinfo **out, struct error *err)
{
    const char *colon = strrchr(address, ':');
    int64_t port;

    if (!colon || colon == address || !string_to_integer(colon + 1, 0, UINT16_MAX, &port))
        return fail_input(err, "cannot listen at \"%s\": give ADDR:PORT, such as 127.0.0.1:8080",
                          address);

    size_t brackets = address[0] == '[' && colon[-1] == ']';
    AUTO_FREE char *host = xstrndup(address + brackets, (size_t)(colon - address) - 2 * brackets);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int status = getaddrinfo(host, colon + 1, &hints, out);

    return status == 0 || fail_input(err, "cannot listen at %s: %s", address, gai_strerror(status));
}

static bool describe(int listener, const char *scheme, char **url, struct error *err)
{
    struct sockaddr_storage bound = {0};
    socklen_t length = sizeof bound;
    char host[NI_MAXHOST];
    char port[NI_MAXSERV];

    if (getsockname(listener, (struct sockaddr *)&bound, &length) != 0 ||
        getnameinfo((struct sockaddr *)&bound, length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return fail_errno(err, "cannot tell which address the server has");

    if (bound.ss_family == AF_INET6)
        *url = xformat("%s://[%s]:%s", scheme, string_equal(host, "::") ? "::1" : host, port);
    else
        *url =
            xformat("%s://%s:%s", scheme, string_equal(host, "0.0.0.0") ? "127.0.0.1" : host, port);
    return true;
}

bool listener_open(const char *address, const char *scheme, int *descriptor, char **url,
                   struct error *err)
{
    struct addrinfo *resolved;
    int enable = 1;

    if (!resolve(address, &resolved, err))
        return false;

    int listener = socket(resolved->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool listening = listener >= 0 &&
                     setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &enable, sizeof enable) == 0 &&
                     bind(listener, resolved->ai_addr, resolved->ai_addrlen) == 0 &&
                     listen(listener, SOMAXCONN) == 0;

    if (!listening)
        error_set_errno(err, "cannot listen at %s (--listen chooses another address)", address);
    freeaddrinfo(resolved);

    if (!listening || !describe(listener, scheme, url, err)) {
        descriptor_close(&listener);
        return false;
    }
    *descriptor = listener;
    return true;
}
