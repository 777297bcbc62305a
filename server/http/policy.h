/* What the operator decides about accounts: who may sign up, and which proxies are believed. */
#pragma once

#include "base/error.h"
#include "server/http/address.h"

#include <stddef.h>

#define TRUSTED_PROXY_LIMIT 32

enum sign_up {
    SIGN_UP_LOCAL, /* the default: only from this machine, to a server that listens on loopback */
    SIGN_UP_OPEN,
    SIGN_UP_CODE,
    SIGN_UP_CLOSED,
};

/* Starts as {0}. The strings are borrowed. */
struct account_policy {
    enum sign_up sign_up;
    const char *join_code;
    const char *user_header; /* NULL unless a proxy may sign users in */
    struct address_range proxies[TRUSTED_PROXY_LIMIT];
    size_t proxy_count;
};

/* These take the options as typed, or NULL for one that was not. The proxies come first. */
bool policy_trust_proxy(struct account_policy *policy, const char *range, struct error *err);
bool policy_set_user_header(struct account_policy *policy, const char *name, struct error *err);
bool policy_set_sign_up(struct account_policy *policy, const char *mode, const char *join_code,
                        struct error *err);

bool policy_trusts(const struct account_policy *policy, const struct in6_addr *address);
