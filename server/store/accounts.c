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
    NULL,
};

static const struct row_field user_fields[] = {
    FIELD(struct user, id),
    CHOICE_FIELD(struct user, role, role_names),
    FIELD(struct user, name),
    {0},
};

static const struct row_field account_fields[] = {
    FIELD(struct account, user.id),      CHOICE_FIELD(struct account, user.role, role_names),
    FIELD(struct account, user.name),    FIELD(struct account, created_at),
    FIELD(struct account, has_password), {0},
};

static const struct row_field token_fields[] = {
    FIELD(struct token, id),
    FIELD(struct token, label),
    FIELD(struct token, created_at),
    FIELD(struct token, last_used_on),
    {0},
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
                   VALUES(INTEGER(user_id), TEXT(credential_kinds[kind].name)), err) &&
           sql_run(writer,
                   "INSERT INTO credentials (user_id, kind, hash, expires_at) VALUES (?1, ?2, ?3,"
                   " iif(?4 > 0, strftime('%Y-%m-%dT%H:%M:%fZ', 'now', ?4 || ' days'), NULL))",
                   VALUES(INTEGER(user_id), TEXT(credential_kinds[kind].name), TEXT(hash.text),
                          INTEGER(credential_kinds[kind].lifetime_days)),
                   err);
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

bool user_create(struct store *store, const char *name, enum role role, struct secret *token,
                 struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;
    int64_t id;

    if (!user_check_name(name, err) || !store_begin(store, &writer, err) ||
        !sql_query(writer,
                   "INSERT INTO users (name, role) VALUES (?1, ?2)"
                   " ON CONFLICT (name) DO NOTHING RETURNING id",
                   VALUES(TEXT(name), TEXT(role_name(role))), into_integer(&id), err))
        return false;
    if (!id)
        return fail_input(
            err, "the user %s already exists; `judge user token %s` makes a new token", name, name);

    return insert_credential(writer, id, CREDENTIAL_TOKEN, token, err) && sql_commit(writer, err);
}

bool user_register(struct store *store, const char *name, const char *password_hash,
                   struct user *out, struct error *err)
{
    return user_check_name(name, err) &&
           store_change(store,
                        "INSERT INTO users (name, role, password_hash) VALUES (?1, 'student', ?2)"
                        " ON CONFLICT (name) DO NOTHING RETURNING id, name, role",
                        VALUES(TEXT(name), TEXT(password_hash)), into_row(user_fields, out), err);
}

bool user_find(struct store *store, const char *name, struct user *out, struct error *err)
{
    return store_query(store, "SELECT id, name, role FROM users WHERE name = ?1",
                       VALUES(TEXT(name)), into_row(user_fields, out), err);
}

bool accounts_list(struct store *store, const char *search, int64_t offset, int64_t limit,
                   struct account **out, size_t *count, struct error *err)
{
    return store_query(
        store,
        "SELECT id, name, role, created_at, password_hash IS NOT NULL AS has_password"
        " FROM users WHERE instr(lower(name), lower(?1)) > 0"
        " ORDER BY name LIMIT ?2 OFFSET ?3",
        VALUES(TEXT(search), INTEGER(limit), INTEGER(offset)),
        into_rows(account_fields, out, count), err);
}

bool user_set_role(struct store *store, const struct user *user, enum role role, struct error *err)
{
    int64_t changed;

    if (!store_change(
            store,
            "UPDATE users SET role = ?2 WHERE id = ?1 AND (role != 'admin' OR ?2 = 'admin'"
            " OR (SELECT count(*) FROM users WHERE role = 'admin') > 1) RETURNING id",
            VALUES(INTEGER(user->id), TEXT(role_name(role))), into_integer(&changed), err))
        return false;

    return changed ||
           fail_input(err, "the user %s is the only admin: make another one first", user->name);
}

bool user_password_hash(struct store *store, const struct user *user, char **out, struct error *err)
{
    return store_query(store, "SELECT password_hash FROM users WHERE id = ?1",
                       VALUES(INTEGER(user->id)), into_text(out), err);
}

static bool replace_password(sqlite3 *writer, int64_t user_id, const char *password_hash,
                             const char *kept_session, struct error *err)
{
    struct secret kept = kept_session ? stored_hash(kept_session) : (struct secret){0};

    return sql_run(writer, "UPDATE users SET password_hash = ?2 WHERE id = ?1",
                   VALUES(INTEGER(user_id), TEXT(password_hash)), err) &&
           sql_run(writer,
                   "DELETE FROM credentials WHERE user_id = ?1 AND kind != 'token' AND hash != ?2",
                   VALUES(INTEGER(user_id), TEXT(kept.text)), err);
}

bool user_set_password(struct store *store, const struct user *user, const char *password_hash,
                       const char *kept_session, struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    return store_begin(store, &writer, err) &&
           replace_password(writer, user->id, password_hash, kept_session, err) &&
           sql_commit(writer, err);
}

bool user_reset_password(struct store *store, const char *secret, const char *password_hash,
                         struct user *out, struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;
    struct secret hash = stored_hash(secret);

    return store_begin(store, &writer, err) &&
           sql_query(writer, SELECT_OWNER,
                     VALUES(TEXT(hash.text), TEXT(credential_kinds[CREDENTIAL_RESET].name)),
                     into_row(user_fields, out), err) &&
           (!out->id || replace_password(writer, out->id, password_hash, NULL, err)) &&
           sql_commit(writer, err);
}

bool credential_issue(struct store *store, const struct user *user, enum credential kind,
                      struct secret *out, struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    return store_begin(store, &writer, err) &&
           insert_credential(writer, user->id, kind, out, err) && sql_commit(writer, err);
}

bool credential_owner(struct store *store, enum credential kind, const char *secret,
                      struct user *out, struct error *err)
{
    struct secret hash = stored_hash(secret);

    return store_query(store, SELECT_OWNER,
                       VALUES(TEXT(hash.text), TEXT(credential_kinds[kind].name)),
                       into_row(user_fields, out), err);
}

bool credential_spend(struct store *store, enum credential kind, const char *secret,
                      struct user *out, struct error *err)
{
    struct secret hash = stored_hash(secret);
    int64_t owner;

    return store_change(store, "DELETE FROM credentials WHERE " MATCHES_SECRET " RETURNING user_id",
                        VALUES(TEXT(hash.text), TEXT(credential_kinds[kind].name)),
                        into_integer(&owner), err) &&
           store_query(store, "SELECT id, name, role FROM users WHERE id = ?1",
                       VALUES(INTEGER(owner)), into_row(user_fields, out), err);
}

bool token_create(struct store *store, const struct user *user, const char *label,
                  struct token **out, struct secret *secret, struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;
    int64_t held;

    if (!store_begin(store, &writer, err) ||
        !sql_query(writer, "SELECT count(*) FROM credentials WHERE user_id = ?1 AND kind = 'token'",
                   VALUES(INTEGER(user->id)), into_integer(&held), err))
        return false;
    if (held >= TOKEN_LIMIT)
        return fail_input(err, "an account may have %d API tokens: revoke one on the page /account",
                          TOKEN_LIMIT);

    return insert_credential(writer, user->id, CREDENTIAL_TOKEN, secret, err) &&
           sql_query(writer,
                     "UPDATE credentials SET label = ?1 WHERE id = last_insert_rowid()"
                     " RETURNING " TOKEN_COLUMNS,
                     VALUES(TEXT(label)), into_rows(token_fields, out, NULL), err) &&
           sql_commit(writer, err);
}

bool token_list(struct store *store, const struct user *user, struct token **out, size_t *count,
                struct error *err)
{
    return store_query(store,
                       "SELECT " TOKEN_COLUMNS " FROM credentials"
                       " WHERE user_id = ?1 AND kind = 'token' ORDER BY id DESC",
                       VALUES(INTEGER(user->id)), into_rows(token_fields, out, count), err);
}

bool token_revoke(struct store *store, const struct user *user, int64_t id, struct token **out,
                  struct error *err)
{
    return store_change(store,
                        "DELETE FROM credentials WHERE id = ?1 AND user_id = ?2 AND kind = 'token'"
                        " RETURNING " TOKEN_COLUMNS,
                        VALUES(INTEGER(id), INTEGER(user->id)), into_rows(token_fields, out, NULL),
                        err);
}

bool token_use(struct store *store, const char *secret, int64_t *id, struct error *err)
{
    struct use {
        int64_t id;
        bool is_first_today;
    };
    static const struct row_field fields[] = {
        FIELD(struct use, id), FIELD(struct use, is_first_today), {0}};
    struct secret hash = stored_hash(secret);
    struct use use;
    struct error ignored; /* a full disk must not stop people from reading their results */

    if (!store_query(store,
                     "SELECT id, last_used_on IS NOT date() AS is_first_today FROM credentials"
                     " WHERE hash = ?1 AND kind = 'token'",
                     VALUES(TEXT(hash.text)), into_row(fields, &use), err))
        return false;

    *id = use.id;
    if (use.is_first_today)
        store_write(store, "UPDATE credentials SET last_used_on = date() WHERE id = ?1",
                    VALUES(INTEGER(*id)), &ignored);
    return true;
}

bool form_key_load(struct store *store, struct secret *out, struct error *err)
{
    AUTO_FREE char *kept = NULL;
    struct secret fresh;

    if (!draw_secret("", &fresh, err) ||
        !store_change(store,
                      "INSERT INTO settings (name, value) VALUES ('form_key', ?1)"
                      " ON CONFLICT (name) DO UPDATE SET value = value RETURNING value",
                      VALUES(TEXT(fresh.text)), into_text(&kept), err))
        return false;

    snprintf(out->text, sizeof out->text, "%s", kept);
    return true;
}

bool token_bind_session(struct store *store, int64_t id, const char *session, struct error *err)
{
    struct secret hash = stored_hash(session);

    return store_write(store, "UPDATE credentials SET token_id = ?1 WHERE hash = ?2",
                       VALUES(INTEGER(id), TEXT(hash.text)), err);
}
