/* Users, and the secrets that prove who they are. */
#pragma once

#include "server/store/store.h"

#define USER_NAME_LIMIT 64
#define SESSION_DAYS 30

/* Each role may do all that the earlier ones may. */
enum role {
    ROLE_ANYONE, /* not signed in */
    ROLE_STUDENT,
    ROLE_INSTRUCTOR, /* staff, from here on */
    ROLE_ADMIN,
};

/* All zero stands for nobody. */
struct user {
    int64_t id;
    enum role role;
    char name[USER_NAME_LIMIT + 1];
};

enum credential {
    CREDENTIAL_TOKEN,   /* for the API; does not expire */
    CREDENTIAL_SESSION, /* a browser's cookie */
    CREDENTIAL_LINK,    /* signs a browser in once */
};

struct secret {
    char text[80];
};

const char *role_name(enum role role);
bool role_parse(const char *name, enum role *out, struct error *err);

/* Creates the user with a first API token. A malformed or taken name is an ERROR_INPUT. */
bool user_create(struct store *store, const char *name, enum role role, struct secret *token,
                 struct error *err);

/* Names match whatever their case. Gives nobody if there is no such user. */
bool user_find(struct store *store, const char *name, struct user *out, struct error *err);

/* The store keeps only a hash, so this is the one time that the secret can be seen. */
bool credential_issue(struct store *store, const struct user *user, enum credential kind,
                      struct secret *out, struct error *err);

/* Whose it is; nobody's if it is unknown, expired or of another kind. */
bool credential_owner(struct store *store, enum credential kind, const char *secret,
                      struct user *out, struct error *err);

/* As credential_owner, and revokes it: of several callers at once, only one gets the user. */
bool credential_spend(struct store *store, enum credential kind, const char *secret,
                      struct user *out, struct error *err);

/* What a session's forms must send back to show that they came from our own pages. */
struct secret session_form_token(const char *session);
