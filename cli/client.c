#include "cli/client.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/profile.h"

#include <ctype.h>
#include <string.h>

#define CONNECT_SECONDS 10L
#define CALL_SECONDS 90L
#define RESPONSE_LIMIT (64 * MIB)

static const char *const loopback_prefixes[] = {"http://127.", "http://localhost:", "http://[::1]"};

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

bool client_open(struct client *client, const struct invocation *invocation, const char *token,
                 struct error *err)
{
    const char *server = option_value(invocation, OPTION_SERVER, environment_value("JUDGE_SERVER"));
    AUTO_PROFILE struct profile saved = {0};

    if (!token)
        token = environment_value("JUDGE_TOKEN");
    if ((!server || !token) && !profile_load(&saved, err))
        return false;

    if (!server)
        server = saved.server;
    if (!server)
        return true;
    if (!set_server(client, server, err))
        return false;

    if (!token && saved.server && string_equal(saved.server, client->server))
        token = saved.token;
    if (token && !is_one_word(token))
        return fail_input(err, "the API token has a space or a stray character in it");

    client->token = token ? xstrdup(token) : NULL;
    client->curl = curl_easy_init();
    return client->curl || fail_system(err, "cannot start libcurl");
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

char *client_escape(const struct client *client, const char *string)
{
    char *escaped = curl_easy_escape(client->curl, string, 0);
    char *copy = xstrdup(escaped ? escaped : "");

    curl_free(escaped);
    return copy;
}

static size_t collect(const char *bytes, size_t size, size_t count, void *context)
{
    struct text *response = context;

    if (response->length + size * count > RESPONSE_LIMIT)
        return 0;

    text_add_bytes(response, bytes, size * count);
    return size * count;
}

static bool exchange(struct client *client, const char *path, const cJSON *body,
                     struct text *response, struct error *err)
{
    AUTO_FREE char *url = xformat("%s%s", client->server, path);
    AUTO_FREE char *json = body ? json_print(body) : NULL;
    AUTO_FREE char *authorization =
        client->token ? xformat("Authorization: Bearer %s", client->token) : NULL;
    struct curl_slist *headers = curl_slist_append(NULL, "Accept: application/json");
    CURL *curl = client->curl;

    curl_easy_reset(curl);
    if (authorization)
        headers = curl_slist_append(headers, authorization);
    if (json) {
        headers = curl_slist_append(headers, "Content-Type: application/json");
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, json);
    }

    /* A proxy that the environment names cannot reach this machine's own server. */
    for (size_t i = 0; i < COUNT_OF(loopback_prefixes); i++) {
        if (string_starts_with(url, loopback_prefixes[i]))
            curl_easy_setopt(curl, CURLOPT_PROXY, "");
    }

    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "judge/" JUDGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, CALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, response);

    CURLcode outcome = curl_easy_perform(curl);
    curl_slist_free_all(headers);

    return outcome == CURLE_OK || fail_system(err, "cannot reach the server at %s: %s",
                                              client->server, curl_easy_strerror(outcome));
}

static bool fail_refused(const struct client *client, long status, const char *reason,
                         struct error *err)
{
    if (!reason)
        return fail_system(err, "%s did not answer as a judge does (HTTP status %ld)",
                           client->server, status);
    if (status >= 500)
        return fail_system(err, "the server failed: %s", reason);
    if (status == 401)
        return fail_input(err, "%s: sign in with `judge login --server %s`, or set JUDGE_TOKEN",
                          client->token ? reason : "there is no API token for this server",
                          client->server);
    return fail_input(err, "%s", reason);
}

bool client_call(struct client *client, const char *path, const cJSON *body, cJSON **out,
                 struct error *err)
{
    AUTO_TEXT struct text response = {0};
    AUTO_JSON cJSON *answer = NULL;
    long status = 0;

    if (!client_need_server(client, err) || !exchange(client, path, body, &response, err))
        return false;

    curl_easy_getinfo(client->curl, CURLINFO_RESPONSE_CODE, &status);
    if (!json_parse(text_string(&response), response.length, &answer, err) || status / 100 != 2)
        return fail_refused(client, status, json_string(answer, "error", NULL), err);

    *out = answer;
    answer = NULL;
    return true;
}
