#include "server/accounts/authenticate.h"

#include "base/memory.h"
#include "server/accounts/password.h"
#include "server/http/events.h"
#include "server/http/gate.h"
#include "server/http/throttle.h"

#include <string.h>

/* Wrong passwords. One address cannot use up a name's whole allowance, so it cannot shut the owner
 * out elsewhere. An address that has used up its own may be a whole class: it is not refused, but
 * each name gets fewer tries from it. */
static const struct allowance for_name_at_address = {"name at address", 10, 60};
static const struct allowance for_name = {"name", 50, 30};
static const struct allowance for_address = {"address", 100, 10};
static const struct allowance for_name_at_noisy_address = {"name at noisy address", 2, 300};

/* For each address. */
static const struct allowance wrong_codes = {"code", 100, 5};
static const struct allowance sign_ups = {"sign-up", 500, 10};

#define CHARGE_LIMIT 4

/* Uses are taken before a guess is checked, so that guesses sent side by side all count. */
struct charges {
    struct {
        const struct allowance *allowance;
        const char *key;
    } taken[CHARGE_LIMIT];
    size_t count;
};

/* Gives 0, or the seconds to wait. */
static int charge(struct throttle *throttle, struct charges *charges,
                  const struct allowance *allowance, const char *key)
{
    int wait = throttle_take(throttle, allowance, key);

    if (wait == 0) {
        charges->taken[charges->count].allowance = allowance;
        charges->taken[charges->count++].key = key;
    }
    return wait;
}

static void refund(struct throttle *throttle, const struct charges *charges)
{
    for (size_t i = 0; i < charges->count; i++)
        throttle_give_back(throttle, charges->taken[i].allowance, charges->taken[i].key);
}

static bool refuse(struct request *request, int wait, const char *what, struct error *err)
{
    request->response.retry_after = wait;
    return fail_request(request, MHD_HTTP_TOO_MANY_REQUESTS, err,
                        "there have been too many %s: try again in %d second%s", what, wait,
                        wait == 1 ? "" : "s");
}

static bool check_password(struct request *request, const char *name, const char *password,
                           struct user *out, struct error *err)
{
    AUTO_FREE char *hash = NULL;
    AUTO_FREE char *hash_now = NULL;
    struct user user;
    bool matches;

    if (!user_find(request->site->store, name, &user, err) ||
        !user_password_hash(request->site->store, &user, &hash, err) ||
        !password_verify(request, hash, password, &matches, err) ||
        !user_password_hash(request->site->store, &user, &hash_now, err))
        return false;

    /* The password may have been changed while this request waited for its turn. */
    bool unchanged = hash && hash_now && string_equal(hash, hash_now);

    *out = matches && unchanged ? user : (struct user){0};
    return true;
}

bool authenticate_password(struct request *request, const char *name, const char *password,
                           struct user *out, struct error *err)
{
    struct throttle *throttle = request->site->gate->throttle;
    struct address_label client = gate_client(request);
    AUTO_FREE char *pair = xformat("%s %s", client.text, name);
    struct charges charges = {0};

    int wait = charge(throttle, &charges, &for_name_at_address, pair);
    if (wait == 0)
        wait = charge(throttle, &charges, &for_name, name);
    if (wait == 0 && charge(throttle, &charges, &for_address, client.text) > 0)
        wait = charge(throttle, &charges, &for_name_at_noisy_address, pair);

    bool checked = wait == 0 ? check_password(request, name, password, out, err)
                             : refuse(request, wait, "wrong passwords for this name", err);

    if (!checked || out->id)
        refund(throttle, &charges);
    return checked;
}

/* A name that no account has is left out: it may be a password, typed in the wrong field. */
static void log_refusal(const struct request *request, const char *name, const char *reason)
{
    struct user user;
    struct error ignored;
    bool looked_up = user_find(request->site->store, name, &user, &ignored);

    event_account(request, "sign_in_refused", looked_up ? user.name : "", "reason", reason);
}

bool authenticate_sign_in(struct request *request, const char *name, const char *password,
                          struct user *out, struct error *err)
{
    if (!name[0] || !password[0])
        return fail_request(request, MHD_HTTP_UNAUTHORIZED, err, "the %s is missing",
                            name[0] ? "password" : "name");

    bool checked = authenticate_password(request, name, password, out, err);
    if (checked && out->id) {
        event_account(request, "signed_in", out->name, "by", "password");
        return true;
    }

    if (checked || request->response.status == MHD_HTTP_TOO_MANY_REQUESTS)
        log_refusal(request, name, checked ? "wrong_password" : "throttled");
    return checked &&
           fail_request(request, MHD_HTTP_UNAUTHORIZED, err, "the name or the password is wrong");
}

static bool check_code(struct request *request, const char *client, const char *code,
                       struct error *err)
{
    const struct gate *gate = request->site->gate;
    size_t length = strlen(gate->policy.join_code);

    if (!code[0])
        return fail_request(request, MHD_HTTP_FORBIDDEN, err,
                            "signing up needs the join code: ask your instructor for it");

    int wait = throttle_take(gate->throttle, &wrong_codes, client);
    if (wait > 0)
        return refuse(request, wait, "wrong join codes from your network", err);
    if (strlen(code) != length || sodium_memcmp(code, gate->policy.join_code, length) != 0)
        return fail_request(request, MHD_HTTP_FORBIDDEN, err, "the join code is wrong");

    throttle_give_back(gate->throttle, &wrong_codes, client);
    return true;
}

bool authenticate_sign_up(struct request *request, const char *code, struct error *err)
{
    const struct gate *gate = request->site->gate;
    struct address_label client = gate_client(request);

    if (gate->policy.sign_up == SIGN_UP_CODE && !check_code(request, client.text, code, err))
        return false;

    int wait = throttle_take(gate->throttle, &sign_ups, client.text);
    return wait == 0 || refuse(request, wait, "sign-ups from your network", err);
}
