/* The command line's side of the API. */
#pragma once

#include "base/json.h"
#include "cli/command/invocation.h"

#include <curl/curl.h>

/* Starts as {0}. */
struct client {
    char *server; /* with no slash at the end; NULL if none is set */
    char *token;  /* NULL if there is none for this server */
    CURL *curl;
    bool sends_password;   /* so a 401 is not about a token */
    long seconds;          /* the most that a call may take; 0 for the usual */
    long status;           /* the last call's HTTP status; 0 if no whole answer came */
    bool gave_reason;      /* whether the judge itself refused the last call, with an error */
    bool distrusts_server; /* whether the last call failed at the certificate */
};

/* The server is --server, else JUDGE_SERVER, else the saved one. The token is JUDGE_TOKEN, else
 * the saved one if it was saved for that same server. */
bool client_open(struct client *client, const struct invocation *invocation, struct error *err);

/* For exactly this server and token; a NULL token sends none. */
bool client_open_at(struct client *client, const char *server, const char *token,
                    struct error *err);

/* For the same server as client_open, with no token. */
bool client_open_anonymous(struct client *client, const struct invocation *invocation,
                           struct error *err);
void client_close(struct client *client);

#define AUTO_CLIENT __attribute__((cleanup(client_close)))

/* Fails, saying how to get one, if no server is set. */
bool client_need_server(const struct client *client, struct error *err);

/* A POST of `body`, or a GET if that is NULL. A refusal is an ERROR_INPUT in the server's words;
 * an ERROR_SYSTEM means that the server or the network failed, and may recover. */
bool client_call(struct client *client, const char *path, const cJSON *body, cJSON **out,
                 struct error *err);

/* A DELETE, whose answer is dropped. Fails as client_call does. */
bool client_delete(struct client *client, const char *path, struct error *err);

/* Whether the last call failed as calls do while a server restarts. */
bool client_server_is_away(const struct client *client);

/* Whether what is sent stays on this machine, or is encrypted. */
bool client_is_private(const struct client *client);

/* Percent-encoded for a path or a query; the caller's to free. */
char *url_escape(const char *string);
