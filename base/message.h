/* Messages between the judge's own processes, over Unix sockets. None of it raises SIGPIPE. */
#pragma once

#include "base/json.h"

/* A JSON value behind its length, on a stream socket. */
bool message_send_json(int socket, const cJSON *value, struct error *err);
bool message_receive_json(int socket, cJSON **out, struct error *err);

/* A fixed-size record on a SOCK_SEQPACKET socket, with a descriptor unless that is -1. */
bool message_send_record(int socket, const void *record, size_t size, int descriptor);

/* False when the peer has gone or the record has another size. `descriptor` receives the one that
 * came with it or -1; pass NULL to take none. */
bool message_receive_record(int socket, void *record, size_t size, int *descriptor);
