/* IP addresses and ranges. IPv4 is held in its IPv6 form, ::ffff:a.b.c.d. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

struct address_range {
    struct in6_addr base;
    int bits;
};

struct address_label {
    char text[INET6_ADDRSTRLEN];
};

/* Numbers only: no host name is looked up. A range is ADDR or ADDR/BITS. */
bool address_parse(const char *text, struct in6_addr *out);
bool address_range_parse(const char *text, struct address_range *out);

struct in6_addr address_of_socket(const struct sockaddr *socket_address);

bool address_in_range(const struct in6_addr *address, const struct address_range *range);
bool address_is_loopback(const struct in6_addr *address);

/* What one client can be taken to hold: an IPv4 address, or an IPv6 /64. */
struct address_label address_holding(const struct in6_addr *address);

/* As people write it: "10.0.0.5", "2001:db8::1". */
struct address_label address_describe(const struct in6_addr *address);
