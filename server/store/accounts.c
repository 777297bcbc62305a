#include "server/store/accounts.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#define SECRET_BYTES 24

#define MATCHES_SECRET \
    "hash = ?1 AND kind = ?2 AND (expires_at IS NULL OR expires_at > " SQL_NOW ")"

static const char *const role_names[] = {
    [ROLE_ANYONE] = "",
    [ROLE_STUDENT] = "student",
    [ROLE_INSTRUCTOR] = "instructor",
    [ROLE_ADMIN] = "admin",
};

static const struct {
    const char *name;
    const char *prefix;
    int lifetime_days; /* 0: for ever */
} credential_kinds[] = {
    [CREDENTIAL_TOKEN] = {"token", "judge_", 0},
    [CREDENTIAL_SESSION] = {"session", "", SESSION_DAYS},
    [CREDENTIAL_LINK] = {"link", "", 1},
};

const char *role_name(enum role role)
{
    return role_names[role];
}

bool role_parse(const char *name, enum role *out, struct error *err)
{
    for (enum role role = ROLE_STUDENT; role <= ROLE_ADMIN; role++) {
        if (string_equal(name, role_names[role])) {
            *out = role;
            return true;
        }
    }
    return fail_input(err, "unknown role \"%s\": use student, instructor or admin", name);
}

/* Secrets are long and random, so a fast hash is enough. `purpose` keeps its two uses apart. */
static struct secret hash_secret(const char *purpose, const char *secret)
{
    AUTO_FREE char *input = xformat("%s:%s", purpose, secret);
    unsigned char hash[crypto_generichash_BYTES];
    struct secret hex;

    crypto_generichash(hash, sizeof hash, (const unsigned char *)input, strlen(input), NULL, 0);
    sodium_bin2hex(hex.text, sizeof hex.text, hash, sizeof hash);
    return hex;
}

static struct secret stored_hash(const char *secret)
{
    return hash_secret("stored", secret);
}

struct secret session_form_token(const char *session)
{
    return hash_secret("form", session);
}

static bool insert_credential(sqlite3 *writer, int64_t user_id, enum credential kind,
                              struct secret *out, struct error *err)
{
    unsigned char random[SECRET_BYTES];
    char hex[2 * SECRET_BYTES + 1];

    if (sodium_init() < 0)
        return fail_system(err, "cannot start libsodium");

    randombytes_buf(random, sizeof random);
    sodium_bin2hex(hex, sizeof hex, random, sizeof random);
    snprintf(out->text, sizeof out->text, "%s%s", credential_kinds[kind].prefix, hex);

    struct secret hash = stored_hash(out->text);
    return sql_run(writer, "DELETE FROM credentials WHERE user_id = ?1 AND expires_at < " SQL_NOW,
                   VALUES(INTEGER(user_id)), NULL, err) &&
           sql_run(writer,
                   "INSERT INTO credentials (user_id, kind, hash, expires_at) VALUES (?1, ?2, ?3,"
                   " iif(?4 > 0, strftime('%Y-%m-%dT%H:%M:%fZ', 'now', ?4 || ' days'), NULL))",
                   VALUES(INTEGER(user_id), TEXT(credential_kinds[kind].name), TEXT(hash.text),
                          INTEGER(credential_kinds[kind].lifetime_days)),
                   NULL, err);
}

static bool check_name(const char *name, struct error *err)
{
    bool valid = isalnum((unsigned char)name[0]) && strlen(name) <= USER_NAME_LIMIT;

    for (const char *next = name; valid && *next; next++)
        valid = isalnum((unsigned char)*next) || strchr("._-@", *next);

    return valid || fail_input(err,
                               "\"%.100s\" cannot be a user's name: use up to %d letters, digits "
                               "and . _ - @, starting with a letter or a digit",
                               name, USER_NAME_LIMIT);
}

static bool insert_user(sqlite3 *writer, const char *name, enum role role, struct secret *token,
                        struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!sql_run_one(writer,
                     "INSERT INTO users (name, role) VALUES (?1, ?2)"
                     " ON CONFLICT (name) DO NOTHING RETURNING id",
                     VALUES(TEXT(name), TEXT(role_name(role))), &row, err))
        return false;
    if (!row)
        return fail_input(
            err, "the user %s already exists; `judge user token %s` makes a new token", name, name);

    return insert_credential(writer, row_integer(row, "id"), CREDENTIAL_TOKEN, token, err);
}

bool user_create(struct store *store, const char *name, enum role role, struct secret *token,
                 struct error *err)
{
    sqlite3 *writer;

    return check_name(name, err) && store_begin(store, &writer, err) &&
           store_end(store, insert_user(writer, name, role, token, err), err);
}

static bool read_user(struct store *store, const char *sql, const struct value *values,
                      struct user *out, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_read_one(store, sql, values, &row, err))
        return false;

    *out = (struct user){.id = row_integer(row, "id")};
    snprintf(out->name, sizeof out->name, "%s", json_string(row, "name", ""));
    return !row || role_parse(json_string(row, "role", ""), &out->role, err);
}

bool user_find(struct store *store, const char *name, struct user *out, struct error *err)
{
    return read_user(store, "SELECT id, name, role FROM users WHERE name = ?1", VALUES(TEXT(name)),
                     out, err);
}

bool credential_issue(struct store *store, const struct user *user, enum credential kind,
                      struct secret *out, struct error *err)
{
    sqlite3 *writer;

    return store_begin(store, &writer, err) &&
           store_end(store, insert_credential(writer, user->id, kind, out, err), err);
}

bool credential_owner(struct store *store, enum credential kind, const char *secret,
                      struct user *out, struct error *err)
{
    struct secret hash = stored_hash(secret);

    return read_user(store,
                     "SELECT id, name, role FROM users"
                     " WHERE id = (SELECT user_id FROM credentials WHERE " MATCHES_SECRET ")",
                     VALUES(TEXT(hash.text), TEXT(credential_kinds[kind].name)), out, err);
}

bool credential_spend(struct store *store, enum credential kind, const char *secret,
                      struct user *out, struct error *err)
{
    struct secret hash = stored_hash(secret);
    AUTO_JSON cJSON *spent = NULL;

    return store_write(store, "DELETE FROM credentials WHERE " MATCHES_SECRET " RETURNING user_id",
                       VALUES(TEXT(hash.text), TEXT(credential_kinds[kind].name)), &spent, err) &&
           read_user(store, "SELECT id, name, role FROM users WHERE id = ?1",
                     VALUES(INTEGER(row_integer(spent, "user_id"))), out, err);
}
