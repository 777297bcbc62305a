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

#define SELECT_OWNER                   \
    "SELECT id, name, role FROM users" \
    " WHERE id = (SELECT user_id FROM credentials WHERE " MATCHES_SECRET ")"

#define TOKEN_COLUMNS "id, label, created_at, last_used_on"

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
    [CREDENTIAL_RESET] = {"reset", "", 1},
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

static bool draw_secret(const char *prefix, struct secret *out, struct error *err)
{
    unsigned char random[SECRET_BYTES];
    char hex[2 * SECRET_BYTES + 1];

    if (sodium_init() < 0)
        return fail_system(err, "cannot start libsodium");

    randombytes_buf(random, sizeof random);
    sodium_bin2hex(hex, sizeof hex, random, sizeof random);
    snprintf(out->text, sizeof out->text, "%s%s", prefix, hex);
    return true;
}

static bool insert_credential(sqlite3 *writer, int64_t user_id, enum credential kind,
                              struct secret *out, struct error *err)
{
    if (!draw_secret(credential_kinds[kind].prefix, out, err))
        return false;

    struct secret hash = stored_hash(out->text);
    return sql_run(writer,
                   "DELETE FROM credentials WHERE user_id = ?1"
                   " AND (expires_at < " SQL_NOW " OR (kind = 'reset' AND kind = ?2))",
                   VALUES(INTEGER(user_id), TEXT(credential_kinds[kind].name)), NULL, err) &&
           sql_run(writer,
                   "INSERT INTO credentials (user_id, kind, hash, expires_at) VALUES (?1, ?2, ?3,"
                   " iif(?4 > 0, strftime('%Y-%m-%dT%H:%M:%fZ', 'now', ?4 || ' days'), NULL))",
                   VALUES(INTEGER(user_id), TEXT(credential_kinds[kind].name), TEXT(hash.text),
                          INTEGER(credential_kinds[kind].lifetime_days)),
                   NULL, err);
}

bool user_check_name(const char *name, struct error *err)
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

    return user_check_name(name, err) && store_begin(store, &writer, err) &&
           store_end(store, insert_user(writer, name, role, token, err), err);
}

static bool user_from_row(const cJSON *row, struct user *out, struct error *err)
{
    *out = (struct user){.id = row_integer(row, "id")};
    snprintf(out->name, sizeof out->name, "%s", json_string(row, "name", ""));
    return !row || role_parse(json_string(row, "role", ""), &out->role, err);
}

bool user_register(struct store *store, const char *name, const char *password_hash,
                   struct user *out, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    return user_check_name(name, err) &&
           store_write(store,
                       "INSERT INTO users (name, role, password_hash) VALUES (?1, 'student', ?2)"
                       " ON CONFLICT (name) DO NOTHING RETURNING id, name, role",
                       VALUES(TEXT(name), TEXT(password_hash)), &row, err) &&
           user_from_row(row, out, err);
}

static bool read_user(struct store *store, const char *sql, const struct value *values,
                      struct user *out, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    return store_read_one(store, sql, values, &row, err) && user_from_row(row, out, err);
}

bool user_find(struct store *store, const char *name, struct user *out, struct error *err)
{
    return read_user(store, "SELECT id, name, role FROM users WHERE name = ?1", VALUES(TEXT(name)),
                     out, err);
}

bool user_list(struct store *store, const char *search, int64_t offset, int64_t limit, cJSON **out,
               struct error *err)
{
    return store_read(store,
                      "SELECT name, role, created_at, password_hash IS NOT NULL AS has_password"
                      " FROM users WHERE instr(lower(name), lower(?1)) > 0"
                      " ORDER BY name LIMIT ?2 OFFSET ?3",
                      VALUES(TEXT(search), INTEGER(limit), INTEGER(offset)), out, err);
}

bool user_set_role(struct store *store, const struct user *user, enum role role, struct error *err)
{
    AUTO_JSON cJSON *changed = NULL;

    if (!store_write(store,
                     "UPDATE users SET role = ?2 WHERE id = ?1 AND (role != 'admin' OR ?2 = 'admin'"
                     " OR (SELECT count(*) FROM users WHERE role = 'admin') > 1) RETURNING id",
                     VALUES(INTEGER(user->id), TEXT(role_name(role))), &changed, err))
        return false;

    return changed ||
           fail_input(err, "the user %s is the only admin: make another one first", user->name);
}

bool user_password_hash(struct store *store, const struct user *user, char **out, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_read_one(store, "SELECT password_hash FROM users WHERE id = ?1",
                        VALUES(INTEGER(user->id)), &row, err))
        return false;

    const char *hash = json_string(row, "password_hash", NULL);
    *out = hash ? xstrdup(hash) : NULL;
    return true;
}

static bool replace_password(sqlite3 *writer, int64_t user_id, const char *password_hash,
                             const char *kept_session, struct error *err)
{
    struct secret kept = kept_session ? stored_hash(kept_session) : (struct secret){0};

    return sql_run(writer, "UPDATE users SET password_hash = ?2 WHERE id = ?1",
                   VALUES(INTEGER(user_id), TEXT(password_hash)), NULL, err) &&
           sql_run(writer,
                   "DELETE FROM credentials WHERE user_id = ?1 AND kind != 'token' AND hash != ?2",
                   VALUES(INTEGER(user_id), TEXT(kept.text)), NULL, err);
}

bool user_set_password(struct store *store, const struct user *user, const char *password_hash,
                       const char *kept_session, struct error *err)
{
    sqlite3 *writer;

    return store_begin(store, &writer, err) &&
           store_end(store, replace_password(writer, user->id, password_hash, kept_session, err),
                     err);
}

static bool spend_reset(sqlite3 *writer, const char *secret, const char *password_hash,
                        struct user *out, struct error *err)
{
    struct secret hash = stored_hash(secret);
    AUTO_JSON cJSON *row = NULL;

    return sql_run_one(writer, SELECT_OWNER,
                       VALUES(TEXT(hash.text), TEXT(credential_kinds[CREDENTIAL_RESET].name)), &row,
                       err) &&
           user_from_row(row, out, err) &&
           (!row || replace_password(writer, out->id, password_hash, NULL, err));
}

bool user_reset_password(struct store *store, const char *secret, const char *password_hash,
                         struct user *out, struct error *err)
{
    sqlite3 *writer;

    return store_begin(store, &writer, err) &&
           store_end(store, spend_reset(writer, secret, password_hash, out, err), err);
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

    return read_user(store, SELECT_OWNER,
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

static bool insert_token(sqlite3 *writer, int64_t user_id, const char *label, struct secret *secret,
                         cJSON **row, struct error *err)
{
    AUTO_JSON cJSON *held = NULL;

    if (!sql_run_one(writer,
                     "SELECT count(*) AS count FROM credentials"
                     " WHERE user_id = ?1 AND kind = 'token'",
                     VALUES(INTEGER(user_id)), &held, err))
        return false;
    if (row_integer(held, "count") >= TOKEN_LIMIT)
        return fail_input(err, "an account may have %d API tokens: revoke one on the page /account",
                          TOKEN_LIMIT);

    return insert_credential(writer, user_id, CREDENTIAL_TOKEN, secret, err) &&
           sql_run_one(writer,
                       "UPDATE credentials SET label = ?1 WHERE id = last_insert_rowid()"
                       " RETURNING " TOKEN_COLUMNS,
                       VALUES(TEXT(label)), row, err);
}

bool token_create(struct store *store, const struct user *user, const char *label, cJSON **out,
                  struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    struct secret secret;
    sqlite3 *writer;

    if (!store_begin(store, &writer, err) ||
        !store_end(store, insert_token(writer, user->id, label, &secret, &row, err), err))
        return false;

    json_add_string(row, "token", secret.text);
    *out = row;
    row = NULL;
    return true;
}

bool token_list(struct store *store, const struct user *user, cJSON **out, struct error *err)
{
    return store_read(store,
                      "SELECT " TOKEN_COLUMNS " FROM credentials"
                      " WHERE user_id = ?1 AND kind = 'token' ORDER BY id DESC",
                      VALUES(INTEGER(user->id)), out, err);
}

bool token_revoke(struct store *store, const struct user *user, int64_t id, cJSON **out,
                  struct error *err)
{
    return store_write(store,
                       "DELETE FROM credentials WHERE id = ?1 AND user_id = ?2 AND kind = 'token'"
                       " RETURNING " TOKEN_COLUMNS,
                       VALUES(INTEGER(id), INTEGER(user->id)), out, err);
}

bool token_use(struct store *store, const char *secret, int64_t *id, struct error *err)
{
    struct secret hash = stored_hash(secret);
    AUTO_JSON cJSON *row = NULL;
    struct error ignored; /* a full disk must not stop people from reading their results */

    if (!store_read_one(store,
                        "SELECT id, last_used_on IS NOT date() AS is_stale FROM credentials"
                        " WHERE hash = ?1 AND kind = 'token'",
                        VALUES(TEXT(hash.text)), &row, err))
        return false;

    *id = row_integer(row, "id");
    if (row_integer(row, "is_stale"))
        store_write(store, "UPDATE credentials SET last_used_on = date() WHERE id = ?1",
                    VALUES(INTEGER(*id)), NULL, &ignored);
    return true;
}

bool form_key_load(struct store *store, struct secret *out, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    struct secret fresh;

    if (!draw_secret("", &fresh, err) ||
        !store_write(store,
                     "INSERT INTO settings (name, value) VALUES ('form_key', ?1)"
                     " ON CONFLICT (name) DO UPDATE SET value = value RETURNING value",
                     VALUES(TEXT(fresh.text)), &row, err))
        return false;

    snprintf(out->text, sizeof out->text, "%s", json_string(row, "value", fresh.text));
    return true;
}

bool token_bind_session(struct store *store, int64_t id, const char *session, struct error *err)
{
    struct secret hash = stored_hash(session);

    return store_write(store, "UPDATE credentials SET token_id = ?1 WHERE hash = ?2",
                       VALUES(INTEGER(id), TEXT(hash.text)), NULL, err);
}
