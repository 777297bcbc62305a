/* A connection to nats-server, with its credentials and TLS. It mends itself when it breaks. */
#pragma once

#include "base/json.h"
#include "server/nats/settings.h"

#include <nats/nats.h>

struct broker {
    natsConnection *connection;
    jsCtx *streams;
};

/* An ERROR_SYSTEM means that the broker did not answer, and may later. An ERROR_INPUT means that it
 * or the settings must change. No message holds a secret. */
bool broker_connect(const struct broker_settings *settings, const char *client_name,
                    struct broker *out, struct error *err);
void broker_close(struct broker *broker);

bool broker_is_up(const struct broker *broker);

/* Whether it has given up for good, as when its credentials have been revoked. */
bool broker_is_closed(const struct broker *broker);

/* The most that one message may hold. */
size_t broker_payload_limit(const struct broker *broker);

/* True for NATS_OK; otherwise a system error that reads "cannot ACTION: ...". */
bool broker_check(natsStatus status, const char *action, struct error *err);

/* The message's body; NULL unless that is JSON. */
cJSON *broker_read(const natsMsg *message);
