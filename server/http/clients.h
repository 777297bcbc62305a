/* The open connections, and how long each may take. libmicrohttpd's own timeout counts only
 * idleness, which a byte now and then would defeat. Any thread may use this. */
#pragma once

#include <stddef.h>

struct clients;
struct client;

/* Beyond `crowd` connections, each newcomer displaces the one that has kept the server waiting the
 * longest. */
struct clients *clients_create(size_t crowd);
void clients_free(struct clients *clients);

/* Shuts down the sockets of those that are out of time. */
void clients_drop_late(struct clients *clients);

/* The socket must stay open until client_remove. */
struct client *client_add(struct clients *clients, int socket);
void client_remove(struct client *client);

/* The stages of an exchange. A new client is awaited. */
void client_await(struct client *client);
void client_received(struct client *client, size_t body_bytes);
void client_serve(struct client *client);
void client_send(struct client *client, size_t response_bytes);
