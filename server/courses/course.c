#include "server/courses/course.h"

#include "server/courses/input.h"
#include "server/courses/joining.h"

/* ?1 is the user, and ?2 their role. An instructor who has lost the role manages nothing. */
#define SELECT_COURSES                                                             \
    "SELECT id, title, manages, iif(manages, join_code, NULL) AS join_code,"       \
    " (SELECT count(*) FROM enrolments WHERE course_id = id) AS students"          \
    " FROM (SELECT *, ?2 = 'admin' OR (?2 = 'instructor' AND EXISTS (SELECT 1"     \
    "  FROM course_instructors WHERE course_id = id AND user_id = ?1)) AS manages" \
    "  FROM courses)"                                                              \
    " WHERE (manages OR EXISTS (SELECT 1 FROM enrolments WHERE course_id = id AND user_id = ?1))"

void course_free(struct course *course)
{
    json_cleanup(&course->json);
}

static bool mark_managed(cJSON *row)
{
    bool manages = row_integer(row, "manages");

    json_set(row, "manages", cJSON_CreateBool(manages));
    return manages;
}

bool course_find(struct request *request, int64_t id, enum access access, struct course *out,
                 struct error *err)
{
    const struct user *user = &request->user;

    if (!store_read_one(request->site->store, SELECT_COURSES " AND id = ?3",
                        VALUES(INTEGER(user->id), TEXT(role_name(user->role)), INTEGER(id)),
                        &out->json, err))
        return false;
    if (!out->json)
        return fail_request(request, MHD_HTTP_NOT_FOUND, err,
                            "there is no such course, or you are not in it");

    out->id = id;
    out->manages = mark_managed(out->json);
    return out->manages || access == ACCESS_MEMBER ||
           fail_request(request, MHD_HTTP_FORBIDDEN, err, "this is for the course's instructors");
}

bool course_in_route(struct request *request, enum access access, struct course *out,
                     struct error *err)
{
    return course_find(request, request_id(request), access, out, err);
}

bool course_list(struct request *request, cJSON **out, struct error *err)
{
    const struct user *user = &request->user;

    if (!store_read(request->site->store, SELECT_COURSES " ORDER BY id DESC",
                    VALUES(INTEGER(user->id), TEXT(role_name(user->role))), out, err))
        return false;

    for (cJSON *row = (*out)->child; row; row = row->next)
        mark_managed(row);
    return true;
}

static bool insert_course(sqlite3 *writer, const char *title, const struct user *user, int64_t *id,
                          struct error *err)
{
    struct label code = join_code_draw();

    if (!sql_run(writer, "INSERT INTO courses (title, join_code) VALUES (?1, ?2)",
                 VALUES(TEXT(title), TEXT(code.text)), NULL, err))
        return false;

    *id = sqlite3_last_insert_rowid(writer);
    return sql_run(writer, "INSERT INTO course_instructors (course_id, user_id) VALUES (?1, ?2)",
                   VALUES(INTEGER(*id), INTEGER(user->id)), NULL, err);
}

bool course_create(struct request *request, const cJSON *input, int64_t *id, struct error *err)
{
    struct store *store = request->site->store;
    const char *title;
    sqlite3 *writer;

    return input_title(input, &title, err) && store_begin(store, &writer, err) &&
           store_end(store, insert_course(writer, title, &request->user, id, err), err);
}

bool course_change(struct request *request, const struct course *course, const cJSON *input,
                   struct error *err)
{
    const char *joining = json_string(input, "join_code", "");
    struct label code = join_code_draw();
    const char *title = NULL;

    if (!input_check_keys(input, (const char *const[]){"title", "join_code", NULL}, err) ||
        (json_member(input, "title") && !input_title(input, &title, err)))
        return false;
    if (json_member(input, "join_code") && !string_equal(joining, "renew") &&
        !string_equal(joining, "off"))
        return fail_input(err, "\"join_code\" must be \"renew\" or \"off\"");

    return store_write(
        request->site->store,
        "UPDATE courses SET title = coalesce(?2, title), join_code = CASE ?3"
        " WHEN 'renew' THEN ?4 WHEN 'off' THEN NULL ELSE join_code END WHERE id = ?1",
        VALUES(INTEGER(course->id), TEXT(title), TEXT(joining), TEXT(code.text)), NULL, err);
}

bool course_delete(struct request *request, const struct course *course, const cJSON *input,
                   struct error *err)
{
    AUTO_JSON cJSON *deleted = NULL;

    (void)input;
    return store_write(request->site->store,
                       "DELETE FROM courses WHERE id = ?1 AND NOT EXISTS"
                       " (SELECT 1 FROM assignments WHERE course_id = ?1) RETURNING id",
                       VALUES(INTEGER(course->id)), &deleted, err) &&
           (deleted || fail_request(request, MHD_HTTP_CONFLICT, err,
                                    "this course has assignments: delete those first"));
}

bool course_act(struct request *request, course_action *action, struct error *err)
{
    AUTO_COURSE struct course course = {0};
    AUTO_JSON cJSON *input = NULL;

    return course_in_route(request, ACCESS_MANAGER, &course, err) &&
           input_read(request, &input, err) && action(request, &course, input, err);
}
