#include "server/courses/invitations.h"

#include "base/csv.h"
#include "base/memory.h"
#include "server/accounts/password.h"
#include "server/courses/exports.h"
#include "server/courses/people.h"
#include "server/http/gate.h"
#include "server/http/session.h"

#include <string.h>

#define SECRET_BYTES 24
#define LIFETIME "'14 days'"

#define WITH_LIVE_LINK FROM_INVITED " AND hash = ?1 AND expires_at > " SQL_NOW

bool invitations_allowed(const struct request *request)
{
    return !request->site->gate->policy.user_header;
}

static struct secret as_hex(const unsigned char bytes[SECRET_BYTES])
{
    struct secret hex;

    sodium_bin2hex(hex.text, sizeof hex.text, bytes, SECRET_BYTES);
    return hex;
}

static struct secret hash_of(const char *secret)
{
    unsigned char hash[SECRET_BYTES];

    crypto_generichash(hash, sizeof hash, (const unsigned char *)secret, strlen(secret), NULL, 0);
    return as_hex(hash);
}

bool invitation_adopt(sqlite3 *writer, int64_t course_id, const char *name, struct error *err)
{
    return sql_run(
        writer,
        "UPDATE invitations AS i SET course_id = ?1, hash = NULL, expires_at = NULL"
        " WHERE user_id = (SELECT id FROM users WHERE name = ?2) AND NOT EXISTS"
        " (SELECT 1 FROM enrolments WHERE course_id = i.course_id AND user_id = i.user_id)",
        VALUES(INTEGER(course_id), TEXT(name)), err);
}

static bool add_link(sqlite3 *writer, const struct request *request, const struct student *student,
                     struct text *csv, struct error *err)
{
    unsigned char random[SECRET_BYTES];

    randombytes_buf(random, sizeof random);
    struct secret secret = as_hex(random);
    struct secret hash = hash_of(secret.text);

    AUTO_FREE char *link = request_link(request, WELCOME_PATH, secret.text);
    const char *cells[] = {student->user, student->full_name, student->email, link};
    csv_add_row(csv, cells, COUNT_OF(cells));

    return sql_run(writer,
                   "UPDATE invitations SET hash = ?2, expires_at ="
                   " strftime('%Y-%m-%dT%H:%M:%fZ', 'now', " LIFETIME ") WHERE user_id = ?1",
                   VALUES(INTEGER(student->id), TEXT(hash.text)), err);
}

static bool add_links(sqlite3 *writer, struct request *request, int64_t course_id, bool replace,
                      struct text *csv, struct error *err)
{
    AUTO_FREE struct student *students = NULL;
    size_t count;

    if (!sql_query(writer,
                   "SELECT " STUDENT_COLUMNS FROM_INVITED " AND course_id = ?1"
                   " AND (?2 OR hash IS NULL OR expires_at <= " SQL_NOW ") ORDER BY name",
                   VALUES(INTEGER(course_id), INTEGER(replace)),
                   into_rows(student_fields, &students, &count), err))
        return false;
    if (count == 0)
        return fail_request(request, MHD_HTTP_CONFLICT, err,
                            "there is no link to make: each student has used their account%s or "
                            "was not invited by this course's rosters",
                            replace ? "," : ", has a link (replace the links if they are lost),");

    for (size_t i = 0; i < count; i++) {
        if (!add_link(writer, request, &students[i], csv, err))
            return false;
    }
    return true;
}

bool invitations_download(struct request *request, const struct course *course, const cJSON *input,
                          struct error *err)
{
    struct store *store = request->site->store;
    bool replace = json_is_true(input, "replace") || json_string_is(input, "replace", "true");
    AUTO_TEXT struct text csv = {0};
    AUTO_TRANSACTION sqlite3 *writer = NULL;

    if (!invitations_allowed(request))
        return fail_request(request, MHD_HTTP_CONFLICT, err,
                            "this server has single sign-on, so students need no links");

    text_add(&csv, "user,full_name,email,link\r\n");
    return store_begin(store, &writer, err) &&
           add_links(writer, request, course->id, replace, &csv, err) && sql_commit(writer, err) &&
           export_csv(request, course->title, "sign-in-links.csv", &csv);
}

static bool check_live(struct request *request, const char *owner, struct error *err)
{
    return (owner && invitations_allowed(request)) ||
           fail_request(request, MHD_HTTP_GONE, err,
                        "this link has been used, replaced or has expired: sign in if you have a "
                        "password, or else ask your instructor for a new link");
}

static bool find_owner(struct request *request, char **out, struct error *err)
{
    struct secret hash = hash_of(request->parameter);

    return store_query(request->site->store, "SELECT name" WITH_LIVE_LINK, VALUES(TEXT(hash.text)),
                       into_text(out), err) &&
           check_live(request, *out, err);
}

bool welcome_page(struct request *request, struct error *err)
{
    AUTO_FREE char *owner = NULL;

    return find_owner(request, &owner, err) &&
           session_ask_for_password(request, owner, "/courses", err);
}

bool welcome_set_password(struct request *request, struct error *err)
{
    struct store *store = request->site->store;
    struct secret hash = hash_of(request->parameter);
    AUTO_FREE char *owner = NULL;
    AUTO_FREE char *claimed = NULL;
    struct password_hash password;
    struct user user;

    /* The update looks again, so that of two requests at once only one sets the password. */
    return find_owner(request, &owner, err) && form_check_text(&request->form, err) &&
           password_choose(request, owner, form_string(&request->form, "password"), &password,
                           err) &&
           store_change(store,
                        "UPDATE users SET password_hash = ?2"
                        " WHERE id = (SELECT id" WITH_LIVE_LINK ") RETURNING name",
                        VALUES(TEXT(hash.text), TEXT(password.text)), into_text(&claimed), err) &&
           check_live(request, claimed, err) && user_find(store, claimed, &user, err) &&
           session_begin(request, &user, "/courses", err);
}
