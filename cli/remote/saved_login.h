/* The server and the token that the command line remembers, in the user's config folder. */
#pragma once

#include "base/error.h"

/* Both are NULL if nothing is saved; after `judge logout` only the token is. */
struct saved_login {
    char *server;
    char *token;
    bool owns_token; /* a password login made it, so nothing else uses it */
};

bool saved_login_load(struct saved_login *out, struct error *err);
void saved_login_free(struct saved_login *login);

#define AUTO_SAVED_LOGIN __attribute__((cleanup(saved_login_free)))

/* Only the user can read the file. */
bool saved_login_store(const struct saved_login *login, struct error *err);

/* Where it is kept; the caller's to free. */
char *saved_login_path(void);
