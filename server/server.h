/* The server: a data folder, the queue that grades its submissions, and the site in front of both.
 *
 * The machinery:
 *     http/       connections, sessions, routing, templates
 *     queue/      what is graded next, and its live progress
 *     fleet/      the workers that grade it, here and over NATS
 *     store/      SQLite: connections, migrations, the tables that features share
 *     display/    results in words and figures, for the pages and the terminal
 *
 * The features, each with its table in routes.c:
 *     solving/    reading a problem, submitting, the report
 *     accounts/   signing up and in, passwords, API tokens
 *     standings/  leaderboards, profiles, histories
 *     courses/    rosters, assignments, grades
 *     problems/   the problems on offer, and changing them
 *     rejudging/  grading submissions again
 *     operating/  the status page, metrics, logged events
 */
#pragma once

#include "runner/core/device.h"
#include "server/accounts/policy.h"
#include "server/fleet/settings.h"
#include "server/log.h"
#include "server/store/submissions.h"

#define DEFAULT_LISTEN "127.0.0.1:8080"

/* The page at which a CREDENTIAL_LINK secret, which follows this, signs a browser in. */
#define SIGN_IN_LINK_PATH "/sign-in/"

/* The same for a CREDENTIAL_RESET secret, and choosing a password. */
#define RESET_LINK_PATH "/reset/"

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
cJSON *server_devices(const struct server *server); /* as queue_devices */
const struct device *server_device(const struct server *server);
enum sign_up server_sign_up(const struct server *server);
struct store *server_store(const struct server *server);
