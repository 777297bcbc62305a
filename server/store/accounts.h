/* Users, and the secrets that prove who they are. */
#pragma once

#include "server/store/store.h"

#define USER_NAME_LIMIT 64
#define SESSION_DAYS 30
#define TOKEN_LIMIT 100 /* for each user */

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
    CREDENTIAL_RESET,   /* sets a password once; a user has at most one */
};

struct secret {
    char text[80];
};

const char *role_name(enum role role);
bool role_parse(const char *name, enum role *out, struct error *err);

bool user_check_name(const char *name, struct error *err);

/* Creates the user with a first API token. A malformed or taken name is an ERROR_INPUT. */
bool user_create(struct store *store, const char *name, enum role role, struct secret *token,
                 struct error *err);

/* Creates a student with no token. The hash may be NULL. Gives nobody if the name is taken. */
bool user_register(struct store *store, const char *name, const char *password_hash,
                   struct user *out, struct error *err);

/* Names match whatever their case. Gives nobody if there is no such user. */
bool user_find(struct store *store, const char *name, struct user *out, struct error *err);

struct account {
    struct user user;
    const char *created_at;
    bool has_password;
};

/* The accounts whose names contain `search`, in order of name, as one block (see into_rows). */
bool accounts_list(struct store *store, const char *search, int64_t offset, int64_t limit,
                   struct account **out, size_t *count, struct error *err);

/* Taking the role from the last admin is an ERROR_INPUT. */
bool user_set_role(struct store *store, const struct user *user, enum role role, struct error *err);

/* The caller's to free; NULL for nobody, and for a user who has no password. */
bool user_password_hash(struct store *store, const struct user *user, char **out,
                        struct error *err);

/* Also ends the user's links, and all sessions but `kept_session`, which may be NULL. */
bool user_set_password(struct store *store, const struct user *user, const char *password_hash,
                       const char *kept_session, struct error *err);

/* Spends a CREDENTIAL_RESET and sets its owner's password, as one step. Gives nobody, and changes
 * nothing, if the secret is unknown or expired. */
bool user_reset_password(struct store *store, const char *secret, const char *password_hash,
                         struct user *out, struct error *err);

/* The store keeps only a hash, so this is the one time that the secret can be seen. */
bool credential_issue(struct store *store, const struct user *user, enum credential kind,
                      struct secret *out, struct error *err);

/* Whose it is; nobody's if it is unknown, expired or of another kind. */
bool credential_owner(struct store *store, enum credential kind, const char *secret,
                      struct user *out, struct error *err);

/* As credential_owner, and revokes it: of several callers at once, only one gets the user. */
bool credential_spend(struct store *store, enum credential kind, const char *secret,
                      struct user *out, struct error *err);

/* An API token, without its secret. These are given as one block (see into_rows). */
struct token {
    int64_t id;
    const char *label;
    const char *created_at;
    const char *last_used_on; /* a day; NULL if it has not been used */
};

/* Going over TOKEN_LIMIT is an ERROR_INPUT. `*out` must be freed even after a failure. */
bool token_create(struct store *store, const struct user *user, const char *label,
                  struct token **out, struct secret *secret, struct error *err);

/* The newest first. */
bool token_list(struct store *store, const struct user *user, struct token **out, size_t *count,
                struct error *err);

/* Gives the token that was revoked; NULL if the user has none with that id. */
bool token_revoke(struct store *store, const struct user *user, int64_t id, struct token **out,
                  struct error *err);

/* Makes the session end when the token is revoked. */
bool token_bind_session(struct store *store, int64_t id, const char *session, struct error *err);

/* Gives the token's id, or 0, and records that it was used today, if the disk allows. */
bool token_use(struct store *store, const char *secret, int64_t *id, struct error *err);

/* A secret that lasts as long as the database, for the form tokens of users with no session. */
bool form_key_load(struct store *store, struct secret *out, struct error *err);

/* What a session's forms must send back to show that they came from our own pages. */
struct secret session_form_token(const char *session);
