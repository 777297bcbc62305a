/* The server: a data folder, the queue that grades its submissions, and the site in front of both.
 *
 * A folder includes only those above it in this list. First comes the machinery:
 *     telemetry/  the log and the metrics
 *     display/    results in words and figures, for the pages and the terminal
 *     store/      SQLite: connections, migrations, the tables that features share
 *     queue/      what is graded next, its live progress, and what becomes of the result
 *     nats/       both ends of the transport to workers on other machines
 *     http/       connections, sessions, forms, templates
 *
 * Then come the features, each with a table in its routes.c, which router.c searches:
 *     accounts/   signing up and in, passwords, API tokens
 *     solving/    reading a problem, submitting, the report
 *     standings/  leaderboards, profiles, histories
 *     courses/    rosters, assignments, grades
 *     problems/   changing the problems on offer
 *     rejudging/  grading submissions again
 *     operating/  the status page and /metrics
 */
#pragma once

#include "runner/core/device.h"
#include "server/http/links.h"
#include "server/http/policy.h"
#include "server/http/request.h"
#include "server/nats/settings.h"
#include "server/queue/queue.h"
#include "server/store/submissions.h"
#include "server/telemetry/log.h"

struct server;

struct server_settings {
    const char *data_folder;
    const char *listen;          /* ADDR:PORT; port 0 takes any free one */
    const char *tls_certificate; /* paths; both NULL for plain HTTP */
    const char *tls_key;
    const char *const *problem_folders; /* must outlive the server */
    size_t problem_folder_count;
    struct fleet_settings fleet;
    struct quota quota;
    struct account_policy accounts; /* its strings must outlive the server */
};

/* Takes the data folder and the address, and starts grading. Requests wait until server_run. */
bool server_create(const struct server_settings *settings, struct server **out, struct error *err);
void server_destroy(struct server *server);

/* Answers requests until `stop_descriptor` becomes readable. */
bool server_run(struct server *server, int stop_descriptor, struct error *err);

/* Where a browser on this machine finds it: "http://127.0.0.1:8080". */
const char *server_url(const struct server *server);
const struct site *server_site(const struct server *server);
