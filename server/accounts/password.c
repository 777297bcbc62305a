#include "server/accounts/password.h"

#include "server/http/gate.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <time.h>

#define FEWEST_CHARACTERS 8
#define MOST_BYTES 256
#define TURN_SECONDS 30

static bool take_turn(struct request *request, struct error *err)
{
    struct timespec deadline;

    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += TURN_SECONDS;

    while (sem_timedwait(&request->site->gate->hash_turns, &deadline) != 0) {
        if (errno == EINTR)
            continue;

        request->response.retry_after = TURN_SECONDS;
        return fail_request(request, MHD_HTTP_SERVICE_UNAVAILABLE, err,
                            "too many people are signing in at once: try again in a moment");
    }
    return true;
}

static bool compute_hash(struct request *request, const char *password, struct password_hash *out,
                         struct error *err)
{
    if (!take_turn(request, err))
        return false;

    int status = crypto_pwhash_argon2id_str(out->text, password, strlen(password),
                                            crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
                                            crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE);
    sem_post(&request->site->gate->hash_turns);

    return status == 0 || fail_system(err, "there is not enough memory to hash a password");
}

bool password_choose(struct request *request, const char *name, const char *password,
                     struct password_hash *out, struct error *err)
{
    if (g_utf8_strlen(password, -1) < FEWEST_CHARACTERS)
        return fail_input(err, "a password needs at least %d characters", FEWEST_CHARACTERS);
    if (strlen(password) > MOST_BYTES)
        return fail_input(err, "a password may have at most %d bytes", MOST_BYTES);
    if (strcasecmp(password, name) == 0)
        return fail_input(err, "the password cannot be the same as the name");

    return compute_hash(request, password, out, err);
}

bool password_verify(struct request *request, const char *hash, const char *password, bool *matches,
                     struct error *err)
{
    struct password_hash unused;

    *matches = false;
    if (!hash)
        return compute_hash(request, password, &unused, err);
    if (!take_turn(request, err))
        return false;

    *matches = crypto_pwhash_argon2id_str_verify(hash, password, strlen(password)) == 0;
    sem_post(&request->site->gate->hash_turns);
    return true;
}
