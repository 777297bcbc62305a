/* Connections: libmicrohttpd with a thread for each, so that a handler may wait on the disk or the
 * queue, and with limits on what a client can hold. */
#pragma once

#include "server/http/request.h"

struct http;

struct http_handler {
    /* Sets the request's route and parameter, from its method and path. */
    void (*find_route)(struct request *request);

    /* Fills in the response, with an error if need be. */
    void (*answer)(struct request *request);
};

/* Takes over the listening socket, and sets *listener to -1. */
bool http_start(const struct site *site, struct http_handler handler, int *listener,
                struct http **out, struct error *err);
void http_stop(struct http *http);

/* Drops clients that are too slow, until `stop_descriptor` becomes readable. */
void http_supervise(struct http *http, int stop_descriptor);
