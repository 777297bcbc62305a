#include "server/nats/broker.h"

#include "base/file.h"
#include "base/memory.h"
#include "server/telemetry/log.h"

#include <string.h>

#define CREDENTIALS_LIMIT (64 * KIB)
#define ADDRESS_LIMIT 16

#define ANSWER_MILLISECONDS 3000
#define RECONNECT_MILLISECONDS 250
#define PING_MILLISECONDS 5000

/* libnats writes "(file.c:12): " before the cause. */
static const char *last_cause(natsStatus status)
{
    natsStatus last;
    const char *text = nats_GetLastError(&last);
    const char *cause = text && last == status ? strstr(text, "): ") : NULL;

    return cause && cause[3] ? cause + 3 : natsStatus_GetText(status);
}

bool broker_check(natsStatus status, const char *action, struct error *err)
{
    return status == NATS_OK || fail_system(err, "cannot %s: %s", action, last_cause(status));
}

static bool check_setting(natsStatus status, const char *what, struct error *err)
{
    return status == NATS_OK || fail_input(err, "cannot use %s: %s", what, last_cause(status));
}

/* USER:PASSWORD, or a token. */
static bool set_secret(natsOptions *options, const char *secret, size_t length, struct error *err)
{
    AUTO_FREE char *first = xstrndup(secret, length);
    char *colon = strchr(first, ':');

    if (colon)
        *colon = '\0';

    natsStatus status = colon ? natsOptions_SetUserInfo(options, first, colon + 1)
                              : natsOptions_SetToken(options, first);
    return check_setting(status, "the NATS credentials", err);
}

static bool set_credentials(natsOptions *options, const char *path, struct error *err)
{
    AUTO_TEXT struct text contents = {0};

    if (!file_read(path, CREDENTIALS_LIMIT, &contents, err))
        return false;

    const char *text = text_string(&contents);
    size_t length = strcspn(text, "\r\n");

    if (strstr(text, "BEGIN NATS USER JWT"))
        return check_setting(natsOptions_SetUserCredentialsFromFiles(options, path, NULL), path,
                             err);
    if (length == 0 || text[length + strspn(text + length, "\r\n")])
        return fail_input(
            err, "%s must be a NATS creds file, or one line: USER:PASSWORD or a token", path);
    return set_secret(options, text, length, err);
}

/* Where the URL's next address starts: at a comma that a scheme follows, since a secret may have
 * commas too. NULL if there is none. */
static const char *next_address(const char *url)
{
    for (const char *comma = url; (comma = strchr(comma, ',')); comma++) {
        if (string_starts_with(comma, ",nats://") || string_starts_with(comma, ",tls://"))
            return comma + 1;
    }
    return NULL;
}

/* The "@" that ends the secret of the URL's first address, or NULL. */
static const char *end_of_secret(const char *url)
{
    const char *next = next_address(url);

    return memrchr(url, '@', next ? (size_t)(next - url) : strlen(url));
}

/* The URL without any secret before an "@", which libnats might quote in an error. */
static char *public_url(const char *url)
{
    struct text shown = {0};

    for (const char *next; url; url = next) {
        const char *at = end_of_secret(url);

        next = next_address(url);
        if (at) {
            text_add(&shown, string_starts_with(url, "tls:") ? "tls://" : "nats://");
            url = at + 1;
        }
        text_add_bytes(&shown, url, next ? (size_t)(next - url) : strlen(url));
    }
    return text_take(&shown);
}

/* The first address's secret serves for all. */
static bool set_addresses(natsOptions *options, const char *url, struct error *err)
{
    AUTO_FREE char *list = public_url(url);
    const char *addresses[ADDRESS_LIMIT];
    const char *at = end_of_secret(url);
    int count = 0;

    if (!string_starts_with(url, "nats://") && !string_starts_with(url, "tls://"))
        return fail_input(err, "--nats takes a URL such as nats://HOST:4222 or tls://HOST:4222");

    for (char *rest = list; rest && count < ADDRESS_LIMIT;)
        addresses[count++] = strsep(&rest, ",");

    const char *secret = strstr(url, "://") + strlen("://");
    return check_setting(natsOptions_SetServers(options, addresses, count), "that NATS URL", err) &&
           (!at || set_secret(options, secret, (size_t)(at - secret), err));
}

static bool set_tls(natsOptions *options, const struct broker_settings *settings, struct error *err)
{
    if (!settings->certificate != !settings->key)
        return fail_input(err, "--nats-cert and --nats-key go together");
    if (!settings->authority && !settings->certificate &&
        !string_starts_with(settings->url, "tls:"))
        return true;

    return check_setting(natsOptions_SetSecure(options, true), "TLS", err) &&
           (!settings->authority ||
            check_setting(natsOptions_LoadCATrustedCertificates(options, settings->authority),
                          settings->authority, err)) &&
           (!settings->certificate ||
            check_setting(
                natsOptions_LoadCertificatesChain(options, settings->certificate, settings->key),
                settings->certificate, err));
}

static void on_disconnect(natsConnection *connection, void *unused)
{
    (void)unused;
    if (!natsConnection_IsClosed(connection))
        log_message(LEVEL_WARNING, "broker_lost", "the connection to NATS broke; trying again");
}

static void on_reconnect(natsConnection *connection, void *unused)
{
    (void)connection;
    (void)unused;
    log_message(LEVEL_INFO, "broker_connected", "connected to NATS again");
}

static void on_error(natsConnection *connection, natsSubscription *subscription, natsStatus status,
                     void *unused)
{
    (void)connection;
    (void)subscription;
    (void)unused;
    log_message(LEVEL_WARNING, "broker_error", "NATS says: %s", natsStatus_GetText(status));
}

static void set_habits(natsOptions *options, const char *client_name)
{
    natsOptions_SetName(options, client_name);
    natsOptions_SetTimeout(options, ANSWER_MILLISECONDS);
    natsOptions_SetWriteDeadline(options, ANSWER_MILLISECONDS);
    natsOptions_SetPingInterval(options, PING_MILLISECONDS);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, RECONNECT_MILLISECONDS);
    natsOptions_SetReconnectJitter(options, RECONNECT_MILLISECONDS, RECONNECT_MILLISECONDS);
    natsOptions_SetFailRequestsOnDisconnect(options, true);
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetDisconnectedCB(options, on_disconnect, NULL);
    natsOptions_SetReconnectedCB(options, on_reconnect, NULL);
    natsOptions_SetErrorHandler(options, on_error, NULL);
}

static bool open_connection(natsOptions *options, const char *url, struct broker *broker,
                            struct error *err)
{
    AUTO_FREE char *shown = public_url(url);
    natsStatus status = natsConnection_Connect(&broker->connection, options);
    bool may_pass = status == NATS_NO_SERVER || status == NATS_TIMEOUT ||
                    status == NATS_SYS_ERROR || status == NATS_IO_ERROR ||
                    status == NATS_CONNECTION_CLOSED;
    jsOptions defaults;

    if (status != NATS_OK) {
        error_set(err, may_pass ? ERROR_SYSTEM : ERROR_INPUT, "cannot connect to NATS at %s: %s",
                  shown, last_cause(status));
        return false;
    }

    jsOptions_Init(&defaults);
    defaults.Wait = ANSWER_MILLISECONDS;
    if (!broker_check(natsConnection_JetStream(&broker->streams, broker->connection, &defaults),
                      "use JetStream", err))
        return false;

    log_message(LEVEL_INFO, "broker_connected", "connected to NATS at %s", shown);
    return true;
}

bool broker_connect(const struct broker_settings *settings, const char *client_name,
                    struct broker *out, struct error *err)
{
    struct broker broker = {0};
    natsOptions *options;

    if (!broker_check(natsOptions_Create(&options), "start libnats", err))
        return false;

    set_habits(options, client_name);
    bool connected =
        set_addresses(options, settings->url, err) && set_tls(options, settings, err) &&
        (!settings->credentials || set_credentials(options, settings->credentials, err)) &&
        open_connection(options, settings->url, &broker, err);
    natsOptions_Destroy(options);

    if (connected)
        *out = broker;
    else
        broker_close(&broker);
    return connected;
}

void broker_close(struct broker *broker)
{
    jsCtx_Destroy(broker->streams);
    natsConnection_Destroy(broker->connection);
    *broker = (struct broker){0};
}

bool broker_is_up(const struct broker *broker)
{
    return broker->connection &&
           natsConnection_Status(broker->connection) == NATS_CONN_STATUS_CONNECTED;
}

bool broker_is_closed(const struct broker *broker)
{
    return !broker->connection || natsConnection_IsClosed(broker->connection);
}

size_t broker_payload_limit(const struct broker *broker)
{
    return (size_t)natsConnection_GetMaxPayload(broker->connection);
}

cJSON *broker_read(const natsMsg *message)
{
    const char *bytes = natsMsg_GetData(message);
    struct error ignored;
    cJSON *body;

    return bytes && json_parse(bytes, (size_t)natsMsg_GetDataLength(message), &body, &ignored)
               ? body
               : NULL;
}
