/* The server and the token that the command line remembers, in the user's config folder. */
#pragma once

#include "base/error.h"

/* Both are NULL if nothing is saved; after `judge logout` only the token is. */
struct profile {
    char *server;
    char *token;
    bool owns_token; /* a password login made it, so nothing else uses it */
};

bool profile_load(struct profile *out, struct error *err);
void profile_free(struct profile *profile);

#define AUTO_PROFILE __attribute__((cleanup(profile_free)))

/* Only the user can read the file. */
bool profile_store(const struct profile *profile, struct error *err);

/* Stores a token that was made elsewhere. */
bool profile_save(const char *server, const char *token, struct error *err);

/* Where it is kept; the caller's to free. */
char *profile_path(void);
