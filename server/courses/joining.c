#include "server/courses/joining.h"

#include "server/http/gate.h"
#include "server/http/throttle.h"

#include <ctype.h>
#include <sodium.h>

#define GROUP_LENGTH 4
#define CODE_LENGTH (2 * GROUP_LENGTH + 1)

/* No I, L or O, which are read as digits. */
static const char alphabet[] = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/* Accounts may be free to make, so the address counts too; it may be a whole class's. */
static const struct allowance for_user = {"course code for user", 10, 60};
static const struct allowance for_address = {"course code at address", 300, 5};

struct label join_code_draw(void)
{
    struct label code = {0};

    for (size_t i = 0; i < CODE_LENGTH; i++)
        code.text[i] = i == GROUP_LENGTH ? '-' : alphabet[randombytes_uniform(sizeof alphabet - 1)];
    return code;
}

static struct label tidy_code(const char *typed)
{
    struct label code = {0};
    size_t length = 0;

    for (const char *next = typed; *next && length <= CODE_LENGTH; next++) {
        int letter = toupper((unsigned char)*next);

        if (!isalnum(letter))
            continue;
        if (length == GROUP_LENGTH)
            code.text[length++] = '-';
        code.text[length++] = (char)(letter == 'O'                    ? '0'
                                     : letter == 'I' || letter == 'L' ? '1'
                                                                      : letter);
    }
    return code;
}

/* A guess is charged before it is checked, so that guesses sent side by side all count. */
static bool find_course(struct request *request, const char *code, int64_t *id, struct error *err)
{
    struct throttle *throttle = request->site->gate->throttle;
    struct address_label client = gate_client(request);
    int wait = throttle_take(throttle, &for_user, request->user.name);

    if (wait == 0 && (wait = throttle_take(throttle, &for_address, client.text)) > 0)
        throttle_give_back(throttle, &for_user, request->user.name);
    if (wait > 0) {
        request->response.retry_after = wait;
        return fail_request(request, MHD_HTTP_TOO_MANY_REQUESTS, err,
                            "there have been too many wrong join codes: try again in %d s", wait);
    }

    if (!store_query(request->site->store, "SELECT id FROM courses WHERE join_code = ?1",
                     VALUES(TEXT(code)), into_integer(id), err))
        return false;
    if (!*id)
        return fail_request(request, MHD_HTTP_NOT_FOUND, err,
                            "no course has that join code: check it, or ask your instructor "
                            "whether it has changed");

    throttle_give_back(throttle, &for_user, request->user.name);
    throttle_give_back(throttle, &for_address, client.text);
    return true;
}

bool join_by_code(struct request *request, const char *typed, int64_t *course_id, struct error *err)
{
    struct label code = tidy_code(typed);

    if (!code.text[0])
        return fail_input(err, "the join code is missing");

    /* The course's own instructors are only shown the way there. */
    return find_course(request, code.text, course_id, err) &&
           store_write(request->site->store,
                       "INSERT OR IGNORE INTO enrolments (course_id, user_id) SELECT ?1, ?2"
                       " WHERE NOT (?3 AND ?2 IN"
                       "  (SELECT user_id FROM course_instructors WHERE course_id = ?1))",
                       VALUES(INTEGER(*course_id), INTEGER(request->user.id),
                              INTEGER(request->user.role >= ROLE_INSTRUCTOR)),
                       err);
}
