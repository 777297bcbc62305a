#include "server/http/address.h"

#include "base/memory.h"
#include "base/text.h"

#include <arpa/inet.h>
#include <string.h>

#define IPV4_OFFSET 12 /* in bytes */

static struct in6_addr from_ipv4(const struct in_addr *address)
{
    struct in6_addr mapped = {.s6_addr = {[IPV4_OFFSET - 2] = 0xff, [IPV4_OFFSET - 1] = 0xff}};

    memcpy(mapped.s6_addr + IPV4_OFFSET, address, sizeof *address);
    return mapped;
}

bool address_parse(const char *text, struct in6_addr *out)
{
    struct in_addr ipv4;

    if (inet_pton(AF_INET, text, &ipv4) != 1)
        return inet_pton(AF_INET6, text, out) == 1;

    *out = from_ipv4(&ipv4);
    return true;
}

bool address_range_parse(const char *text, struct address_range *out)
{
    size_t length = strcspn(text, "/");
    AUTO_FREE char *base = xstrndup(text, length);
    int width = strchr(base, ':') ? 128 : 32;
    int64_t bits = width;

    if (text[length] && !string_to_integer(text + length + 1, 0, width, &bits))
        return false;

    out->bits = 128 - width + (int)bits;
    return address_parse(base, &out->base);
}

struct in6_addr address_of_socket(const struct sockaddr *socket_address)
{
    if (socket_address->sa_family == AF_INET6)
        return ((const struct sockaddr_in6 *)socket_address)->sin6_addr;
    return from_ipv4(&((const struct sockaddr_in *)socket_address)->sin_addr);
}

bool address_in_range(const struct in6_addr *address, const struct address_range *range)
{
    for (int bit = 0; bit < range->bits; bit++) {
        if ((address->s6_addr[bit / 8] ^ range->base.s6_addr[bit / 8]) & (0x80 >> bit % 8))
            return false;
    }
    return true;
}

bool address_is_loopback(const struct in6_addr *address)
{
    return IN6_IS_ADDR_LOOPBACK(address) ||
           (IN6_IS_ADDR_V4MAPPED(address) && address->s6_addr[IPV4_OFFSET] == IN_LOOPBACKNET);
}

struct address_label address_holding(const struct in6_addr *address)
{
    struct in6_addr held = *address;
    struct address_label label;

    if (!IN6_IS_ADDR_V4MAPPED(address))
        memset(held.s6_addr + sizeof held / 2, 0, sizeof held / 2);

    inet_ntop(AF_INET6, &held, label.text, sizeof label.text);
    return label;
}

struct address_label address_describe(const struct in6_addr *address)
{
    struct address_label label;

    if (IN6_IS_ADDR_V4MAPPED(address))
        inet_ntop(AF_INET, &address->s6_addr32[3], label.text, sizeof label.text);
    else
        inet_ntop(AF_INET6, address, label.text, sizeof label.text);
    return label;
}
