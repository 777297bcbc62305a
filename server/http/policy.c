#include "server/http/policy.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char *const sign_up_names[] = {
    [SIGN_UP_OPEN] = "open",
    [SIGN_UP_CODE] = "code",
    [SIGN_UP_CLOSED] = "closed",
};

bool policy_trust_proxy(struct account_policy *policy, const char *range, struct error *err)
{
    if (policy->proxy_count == TRUSTED_PROXY_LIMIT)
        return fail_input(err, "--trusted-proxy may be given %d times: use a range, as 10.0.0.0/24",
                          TRUSTED_PROXY_LIMIT);
    if (!address_range_parse(range, &policy->proxies[policy->proxy_count]))
        return fail_input(err,
                          "--trusted-proxy needs an IP address or a range, such as 127.0.0.1 or "
                          "10.0.0.0/24, not \"%s\"",
                          range);

    policy->proxy_count++;
    return true;
}

bool policy_set_user_header(struct account_policy *policy, const char *name, struct error *err)
{
    for (const char *next = name; next && *next; next++) {
        if (!isalnum((unsigned char)*next) && !strchr("-_", *next))
            return fail_input(
                err, "--user-header needs a header's name, such as X-Remote-User, not \"%s\"",
                name);
    }
    if (name && policy->proxy_count == 0)
        return fail_input(err, "--user-header needs --trusted-proxy ADDR, the address of the proxy "
                               "whose header is believed");

    policy->user_header = name;
    return true;
}

static bool parse_sign_up(const char *name, enum sign_up *out, struct error *err)
{
    for (enum sign_up mode = SIGN_UP_OPEN; mode <= SIGN_UP_CLOSED; mode++) {
        if (string_equal(name, sign_up_names[mode])) {
            *out = mode;
            return true;
        }
    }
    return fail_input(err, "--sign-up needs open, code or closed, not \"%s\"", name);
}

bool policy_set_sign_up(struct account_policy *policy, const char *mode, const char *join_code,
                        struct error *err)
{
    enum sign_up sign_up = join_code ? SIGN_UP_CODE : SIGN_UP_LOCAL;

    if (mode && !parse_sign_up(mode, &sign_up, err))
        return false;
    if (sign_up == SIGN_UP_CODE && !join_code)
        return fail_input(err, "--sign-up code needs --join-code CODE");
    if (sign_up == SIGN_UP_OPEN && join_code)
        return fail_input(err, "--sign-up open would never ask for the --join-code: drop one");
    if (join_code && (isspace((unsigned char)join_code[0]) || string_ends_with(join_code, " ")))
        return fail_input(err, "--join-code cannot start or end with a space");

    policy->sign_up = sign_up;
    policy->join_code = join_code;
    return true;
}

bool policy_trusts(const struct account_policy *policy, const struct in6_addr *address)
{
    for (size_t i = 0; i < policy->proxy_count; i++) {
        if (address_in_range(address, &policy->proxies[i]))
            return true;
    }
    return false;
}
