/* The listening socket. */
#pragma once

#include "base/error.h"

/* Listens at "HOST:PORT" or "[IPV6]:PORT". The URL, the caller's to free, has the real port, and
 * the loopback address in place of a wildcard. */
bool listener_open(const char *address, const char *scheme, int *descriptor, char **url,
                   struct error *err);
