#include "cli/remote/client.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/remote/saved_login.h"

#include <ctype.h>
#include <glib.h>
#include <string.h>

#define CONNECT_SECONDS 10L
#define CALL_SECONDS 90L
#define RESPONSE_LIMIT (64 * MIB)

static const char *const loopback_prefixes[] = {"://127.", "://localhost:", "://[::1]"};

/* The tarball's libcurl knows only where the distribution that built it keeps them. */
static const char *const system_authorities[] = {
    "/etc/ssl/certs/ca-certificates.crt", /* Debian, Ubuntu, Arch */
    "/etc/pki/tls/certs/ca-bundle.crt",   /* Fedora, RHEL */
    "/etc/ssl/ca-bundle.pem",             /* SUSE */
    "/etc/ssl/cert.pem",
};

static const char *environment_value(const char *name)
{
    const char *value = getenv(name);

    return value && value[0] ? value : NULL;
}

static bool is_one_word(const char *string)
{
    for (const char *next = string; *next; next++) {
        if (!isgraph((unsigned char)*next))
            return false;
    }
    return true;
}

static bool set_server(struct client *client, const char *url, struct error *err)
{
    size_t length = strlen(url);

    if (!is_one_word(url) ||
        (!string_starts_with(url, "http://") && !string_starts_with(url, "https://")))
        return fail_input(err, "\"%s\" is not a server's URL, such as http://127.0.0.1:8080", url);

    while (url[length - 1] == '/')
        length--;
    client->server = xstrndup(url, length);
    return true;
}

static bool set_token(struct client *client, const char *token, struct error *err)
{
    if (token && !is_one_word(token))
        return fail_input(err, "the API token has a space or a stray character in it");

    client->token = token ? xstrdup(token) : NULL;
    return true;
}

bool client_open_at(struct client *client, const char *server, const char *token, struct error *err)
{
    if (!set_server(client, server, err) || !set_token(client, token, err))
        return false;

    client->curl = curl_easy_init();
    return client->curl || fail_system(err, "cannot start libcurl");
}

bool client_open_anonymous(struct client *client, const struct invocation *invocation,
                           struct error *err)
{
    const char *server = option_value(invocation, OPTION_SERVER, environment_value("JUDGE_SERVER"));
    AUTO_SAVED_LOGIN struct saved_login saved = {0};

    if (!server && !saved_login_load(&saved, err))
        return false;
    if (!server)
        server = saved.server;
    return !server || client_open_at(client, server, NULL, err);
}

bool client_open(struct client *client, const struct invocation *invocation, struct error *err)
{
    AUTO_SAVED_LOGIN struct saved_login saved = {0};

    if (!client_open_anonymous(client, invocation, err))
        return false;
    if (!client->server)
        return true;

    const char *token = environment_value("JUDGE_TOKEN");

    if (!token && !saved_login_load(&saved, err))
        return false;
    if (!token && saved.server && string_equal(saved.server, client->server))
        token = saved.token;
    return set_token(client, token, err);
}

void client_close(struct client *client)
{
    if (client->curl) {
        curl_easy_cleanup(client->curl);
        curl_global_cleanup();
    }
    free(client->server);
    free(client->token);
}

bool client_need_server(const struct client *client, struct error *err)
{
    return client->server ||
           fail_input(err, "no server is set: use `judge login --server URL`, start one with "
                           "`judge serve`, or grade here with `judge test`");
}

char *url_escape(const char *string)
{
    return g_uri_escape_string(string, NULL, false);
}

static size_t collect(const char *bytes, size_t size, size_t count, void *context)
{
    struct text *response = context;

    if (response->length + size * count > RESPONSE_LIMIT)
        return 0;

    text_add_bytes(response, bytes, size * count);
    return size * count;
}

static bool is_loopback(const char *url)
{
    for (size_t i = 0; i < COUNT_OF(loopback_prefixes); i++) {
        if (string_starts_with(strchr(url, ':'), loopback_prefixes[i]))
            return true;
    }
    return false;
}

/* The file of certificate authorities to trust; NULL leaves it to libcurl. */
static const char *authorities(void)
{
    const char *chosen = environment_value("SSL_CERT_FILE");

    for (size_t i = 0; !chosen && i < COUNT_OF(system_authorities); i++) {
        if (file_exists(system_authorities[i]))
            chosen = system_authorities[i];
    }
    return chosen;
}

static bool fail_exchange(struct client *client, CURLcode outcome, const char *detail,
                          struct error *err)
{
    client->distrusts_server =
        outcome == CURLE_PEER_FAILED_VERIFICATION || outcome == CURLE_SSL_CACERT_BADFILE;

    if (client->distrusts_server)
        return fail_system(err,
                           "cannot trust the server at %s: %s. If a private authority signed its "
                           "certificate, set SSL_CERT_FILE to that authority's PEM file",
                           client->server, detail[0] ? detail : curl_easy_strerror(outcome));
    return fail_system(err, "cannot reach the server at %s: %s", client->server,
                       curl_easy_strerror(outcome));
}

static bool exchange(struct client *client, const char *method, const char *path, const cJSON *body,
                     struct text *response, struct error *err)
{
    if (!client_need_server(client, err))
        return false;

    AUTO_FREE char *url = xformat("%s%s", client->server, path);
    AUTO_FREE char *json = body ? json_print(body) : NULL;
    AUTO_FREE char *authorization =
        client->token ? xformat("Authorization: Bearer %s", client->token) : NULL;
    struct curl_slist *headers = curl_slist_append(NULL, "Accept: application/json");
    const char *trusted = authorities();
    char detail[CURL_ERROR_SIZE] = "";
    CURL *curl = client->curl;

    curl_easy_reset(curl);
    if (authorization)
        headers = curl_slist_append(headers, authorization);
    if (json) {
        headers = curl_slist_append(headers, "Content-Type: application/json");
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, json);
    }

    /* A proxy that the environment names cannot reach this machine's own server. */
    if (is_loopback(url))
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    if (trusted)
        curl_easy_setopt(curl, CURLOPT_CAINFO, trusted);

    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "judge/" JUDGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, client->seconds ? client->seconds : CALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, response);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);

    CURLcode outcome = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, NULL);
    curl_slist_free_all(headers);

    client->status = 0;
    client->gave_reason = false;
    client->distrusts_server = false;
    if (outcome == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &client->status);
    return outcome == CURLE_OK || fail_exchange(client, outcome, detail, err);
}

static bool fail_refused(struct client *client, const struct text *response, struct error *err)
{
    AUTO_JSON cJSON *answer = NULL;
    bool is_json = json_parse(text_string(response), response->length, &answer, err);
    const char *reason = is_json ? json_string(answer, "error", NULL) : NULL;
    long status = client->status;

    client->gave_reason = reason != NULL;
    if (!reason)
        return fail_system(err, "%s did not answer as a judge does (HTTP status %ld)",
                           client->server, status);
    if (status >= 500)
        return fail_system(err, "the server failed: %s", reason);
    if (status == 401 && !client->sends_password)
        return fail_input(err, "%s: sign in with `judge login --server %s`, or set JUDGE_TOKEN",
                          client->token ? reason : "there is no API token for this server",
                          client->server);
    return fail_input(err, "%s", reason);
}

bool client_call(struct client *client, const char *path, const cJSON *body, cJSON **out,
                 struct error *err)
{
    AUTO_TEXT struct text response = {0};

    if (!exchange(client, body ? "POST" : "GET", path, body, &response, err))
        return false;

    return (client->status / 100 == 2 &&
            json_parse(text_string(&response), response.length, out, err)) ||
           fail_refused(client, &response, err);
}

bool client_delete(struct client *client, const char *path, struct error *err)
{
    AUTO_TEXT struct text response = {0};

    return exchange(client, "DELETE", path, NULL, &response, err) &&
           (client->status / 100 == 2 || fail_refused(client, &response, err));
}

bool client_server_is_away(const struct client *client)
{
    /* 502 and 504 are a reverse proxy's words for it. */
    return client->server && !client->distrusts_server &&
           (client->status == 0 || (client->status >= 502 && client->status <= 504));
}

bool client_is_private(const struct client *client)
{
    return string_starts_with(client->server, "https://") || is_loopback(client->server);
}
