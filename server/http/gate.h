/* A running server's account policy and the state that enforces it; where a request comes from. */
#pragma once

#include "server/http/policy.h"
#include "server/http/request.h"

#include <semaphore.h>

struct gate {
    struct account_policy policy;
    struct throttle *throttle;
    sem_t hash_turns;       /* one for each password that may be hashed at once */
    struct secret form_key; /* set only if a proxy may sign users in */
};

/* SIGN_UP_LOCAL becomes SIGN_UP_CLOSED if the listening socket or a proxy lets others in. */
bool gate_create(const struct account_policy *policy, struct store *store, int listener,
                 struct gate **out, struct error *err);

/* Accepts NULL. */
void gate_free(struct gate *gate);

bool gate_allows_sign_up(const struct request *request);

/* The user's name as a trusted proxy gave it; NULL if none did. */
bool gate_vouched_name(struct request *request, const char **out, struct error *err);

/* The client's address: the peer's, or the one that trusted proxies put in X-Forwarded-For. */
struct address_label gate_client(const struct request *request);

/* The same for the log: an IPv6 address is not cut to its /64. */
struct address_label gate_client_exactly(const struct request *request);
