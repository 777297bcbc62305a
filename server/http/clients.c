#include "server/http/clients.h"

#include "base/clock.h"
#include "base/memory.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>
#include <sys/socket.h>

/* For all of a request's headers. It is also how far a body or a response may fall behind the
 * slowest rate, which any working link exceeds. */
#define PATIENCE_SECONDS 15
#define SLOWEST_BYTES_PER_SECOND 1024.0

struct client {
    LIST_ENTRY(client) link;
    struct clients *clients;
    int socket;
    bool dropped;
    _Atomic bool awaited; /* whether its request has yet to arrive whole */
    _Atomic double deadline;
};

struct clients {
    pthread_mutex_t lock;
    LIST_HEAD(, client) list;
    size_t count; /* of those not dropped */
    size_t crowd;
};

struct clients *clients_create(size_t crowd)
{
    struct clients *clients = xcalloc(1, sizeof *clients);

    pthread_mutex_init(&clients->lock, NULL);
    clients->crowd = crowd;
    return clients;
}

void clients_free(struct clients *clients)
{
    pthread_mutex_destroy(&clients->lock);
    free(clients);
}

/* With the lock held. Its own thread then finds the socket closed, and ends. */
static void drop(struct client *client)
{
    shutdown(client->socket, SHUT_RDWR);
    client->dropped = true;
    client->clients->count--;
}

void clients_drop_late(struct clients *clients)
{
    double now = clock_seconds();

    pthread_mutex_lock(&clients->lock);
    for (struct client *each = LIST_FIRST(&clients->list); each; each = LIST_NEXT(each, link)) {
        if (!each->dropped && each->deadline < now)
            drop(each);
    }
    pthread_mutex_unlock(&clients->lock);
}

/* With the lock held. */
static void make_room(struct clients *clients)
{
    struct client *idlest = NULL;

    for (struct client *each = LIST_FIRST(&clients->list); each; each = LIST_NEXT(each, link)) {
        if (!each->dropped && each->awaited && (!idlest || each->deadline < idlest->deadline))
            idlest = each;
    }
    if (idlest)
        drop(idlest);
}

struct client *client_add(struct clients *clients, int socket)
{
    struct client *client = xcalloc(1, sizeof *client);

    client->clients = clients;
    client->socket = socket;
    client_await(client);

    pthread_mutex_lock(&clients->lock);
    if (++clients->count > clients->crowd)
        make_room(clients);
    LIST_INSERT_HEAD(&clients->list, client, link);
    pthread_mutex_unlock(&clients->lock);
    return client;
}

void client_remove(struct client *client)
{
    struct clients *clients = client->clients;

    pthread_mutex_lock(&clients->lock);
    LIST_REMOVE(client, link);
    clients->count -= !client->dropped;
    pthread_mutex_unlock(&clients->lock);
    free(client);
}

void client_await(struct client *client)
{
    client->deadline = clock_seconds() + PATIENCE_SECONDS;
    client->awaited = true;
}

void client_received(struct client *client, size_t body_bytes)
{
    client->deadline = fmin(client->deadline + (double)body_bytes / SLOWEST_BYTES_PER_SECOND,
                            clock_seconds() + PATIENCE_SECONDS);
}

void client_serve(struct client *client)
{
    client->awaited = false;
    client->deadline = INFINITY;
}

void client_send(struct client *client, size_t response_bytes)
{
    client->deadline =
        clock_seconds() + PATIENCE_SECONDS + (double)response_bytes / SLOWEST_BYTES_PER_SECOND;
}
