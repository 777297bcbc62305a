#include "server/server.h"

#include "base/file.h"
#include "base/memory.h"
#include "server/http/gate.h"
#include "server/http/http.h"
#include "server/http/listener.h"
#include "server/nats/dispatcher.h"
#include "server/problems/watcher.h"
#include "server/router.h"

#include <errno.h>

struct server {
    struct site site;
    struct dispatcher *dispatcher; /* NULL without NATS */
    struct http *http;
    int folder_lock;
    int listener;
    char *url;
};

/* The kernel drops the lock when the process ends, however it ends. */
static bool lock_folder(struct server *server, const char *folder, struct error *err)
{
    AUTO_FREE char *path = xformat("%s/server.lock", folder);

    if (!directory_create(folder, 0700, err))
        return false;

    if (file_try_lock(path, &server->folder_lock, err))
        return true;

    if (errno == EWOULDBLOCK)
        return fail_input(
            err, "another server is using %s: stop it, or choose another --data folder", folder);
    return false;
}

static bool load_problems(struct site *site, const struct server_settings *settings,
                          struct error *err)
{
    if (!problem_set_create(site->store, &site->problems, err))
        return false;

    struct watcher_settings watcher_settings = {
        .folders = settings->problem_folders,
        .folder_count = settings->problem_folder_count,
        .store = site->store,
        .problems = site->problems,
    };
    return watcher_create(&watcher_settings, &site->watcher, err);
}

static bool start_queue(struct server *server, const struct server_settings *settings,
                        struct error *err)
{
    struct site *site = &server->site;
    const struct fleet_settings *fleet = &settings->fleet;

    /* The workers here start last, so that they do not take what others still have in hand. */
    return queue_create(site->store, site->problems, site->activity, &fleet->workers, &site->queue,
                        err) &&
           (!fleet->broker.url || dispatcher_start(fleet, site->queue, &server->dispatcher, err)) &&
           queue_start(site->queue, err);
}

bool server_create(const struct server_settings *settings, struct server **out, struct error *err)
{
    struct server *server = xcalloc(1, sizeof *server);
    struct site *site = &server->site;

    site->activity = activity_create();
    site->quota = settings->quota;
    server->folder_lock = -1;
    server->listener = -1;

    if (!tls_load(settings->tls_certificate, settings->tls_key, &site->tls, err) ||
        !lock_folder(server, settings->data_folder, err) ||
        !listener_open(settings->listen, tls_is_on(&site->tls) ? "https" : "http",
                       &server->listener, &server->url, err) ||
        !store_open(settings->data_folder, &site->store, err) ||
        !store_set_url(site->store, server->url, err) ||
        !gate_create(&settings->accounts, site->store, server->listener, &site->gate, err) ||
        !load_problems(site, settings, err) || !start_queue(server, settings, err) ||
        !watcher_start(site->watcher, site->queue, err)) {
        server_destroy(server);
        return false;
    }
    *out = server;
    return true;
}

bool server_run(struct server *server, int stop_descriptor, struct error *err)
{
    if (!http_start(&server->site, router, &server->listener, &server->http, err))
        return false;

    http_supervise(server->http, stop_descriptor);
    return true;
}

void server_destroy(struct server *server)
{
    /* First, to release the requests that are waiting on it. */
    activity_stop(server->site.activity);
    if (server->site.queue)
        queue_stop(server->site.queue);
    dispatcher_destroy(server->dispatcher);
    if (server->http)
        http_stop(server->http);
    watcher_destroy(server->site.watcher);
    if (server->site.queue)
        queue_free(server->site.queue);

    activity_free(server->site.activity);
    problem_set_free(server->site.problems);
    tls_free(&server->site.tls);
    gate_free(server->site.gate);
    store_close(&server->site.store);
    descriptor_close(&server->listener);
    descriptor_close(&server->folder_lock);
    free(server->url);
    free(server);
}

const char *server_url(const struct server *server)
{
    return server->url;
}

const struct site *server_site(const struct server *server)
{
    return &server->site;
}
