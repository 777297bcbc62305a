/* Passwords, and their Argon2id hashes. Requests take turns at hashing, and one that cannot get a
 * turn in time is refused with 503. */
#pragma once

#include "server/http/request.h"

#include <sodium.h>

struct password_hash {
    char text[crypto_pwhash_argon2id_STRBYTES];
};

/* Hashes the UTF-8 password that the user `name` has chosen. A poor one is an ERROR_INPUT. */
bool password_choose(struct request *request, const char *name, const char *password,
                     struct password_hash *out, struct error *err);

/* A NULL hash matches nothing, and takes as long as any other. */
bool password_verify(struct request *request, const char *hash, const char *password, bool *matches,
                     struct error *err);
