#include "server/courses/course.h"

#include "base/memory.h"
#include "server/courses/joining.h"

/* ?1 is the user, and ?2 their role. An instructor who has lost the role manages nothing. */
#define SELECT_COURSES                                                             \
    "SELECT id, title, manages, iif(manages, join_code, NULL) AS join_code,"       \
    " (SELECT count(*) FROM enrolments WHERE course_id = id) AS student_count"     \
    " FROM (SELECT *, ?2 = 'admin' OR (?2 = 'instructor' AND EXISTS (SELECT 1"     \
    "  FROM course_instructors WHERE course_id = id AND user_id = ?1)) AS manages" \
    "  FROM courses)"                                                              \
    " WHERE (manages OR EXISTS (SELECT 1 FROM enrolments WHERE course_id = id AND user_id = ?1))"

static const struct row_field course_fields[] = {
    FIELD(struct course, id),
    FIELD(struct course, title),
    FIELD(struct course, manages),
    FIELD(struct course, join_code),
    FIELD(struct course, student_count),
    {0},
};

cJSON *course_to_json(const struct course *course)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "id", (double)course->id);
    json_add_string(json, "title", course->title);
    cJSON_AddBoolToObject(json, "manages", course->manages);
    json_add_string(json, "join_code", course->join_code[0] ? course->join_code : NULL);
    json_add_number(json, "students", course->student_count);
    return json;
}

bool course_find(struct request *request, int64_t id, enum course_access access, struct course *out,
                 struct error *err)
{
    const struct user *user = &request->user;

    if (!store_query(request->site->store, SELECT_COURSES " AND id = ?3",
                     VALUES(INTEGER(user->id), TEXT(role_name(user->role)), INTEGER(id)),
                     into_row(course_fields, out), err))
        return false;
    if (!out->id)
        return fail_request(request, MHD_HTTP_NOT_FOUND, err,
                            "there is no such course, or you are not in it");
    if (access == ACCESS_MANAGER && !out->manages)
        return fail_request(request, MHD_HTTP_FORBIDDEN, err,
                            "this is for the course's instructors");

    return true;
}

bool course_in_route(struct request *request, enum course_access access, struct course *out,
                     struct error *err)
{
    return course_find(request, request_id(request), access, out, err);
}

bool courses_read_json(struct request *request, cJSON **out, struct error *err)
{
    const struct user *user = &request->user;
    AUTO_FREE struct course *courses = NULL;
    size_t count;

    if (!store_query(request->site->store, SELECT_COURSES " ORDER BY id DESC",
                     VALUES(INTEGER(user->id), TEXT(role_name(user->role))),
                     into_rows(course_fields, &courses, &count), err))
        return false;

    *out = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(*out, course_to_json(&courses[i]));
    return true;
}

bool course_create(struct request *request, const cJSON *input, int64_t *id, struct error *err)
{
    AUTO_TRANSACTION sqlite3 *writer = NULL;
    struct label code = join_code_draw();
    const char *title;

    if (!input_title(input, &title, err) || !store_begin(request->site->store, &writer, err) ||
        !sql_run(writer, "INSERT INTO courses (title, join_code) VALUES (?1, ?2)",
                 VALUES(TEXT(title), TEXT(code.text)), err))
        return false;

    *id = sqlite3_last_insert_rowid(writer);
    return sql_run(writer, "INSERT INTO course_instructors (course_id, user_id) VALUES (?1, ?2)",
                   VALUES(INTEGER(*id), INTEGER(request->user.id)), err) &&
           sql_commit(writer, err);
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
        VALUES(INTEGER(course->id), TEXT(title), TEXT(joining), TEXT(code.text)), err);
}

bool course_delete(struct request *request, const struct course *course, const cJSON *input,
                   struct error *err)
{
    int64_t deleted;

    (void)input;
    return store_change(request->site->store,
                        "DELETE FROM courses WHERE id = ?1 AND NOT EXISTS"
                        " (SELECT 1 FROM assignments WHERE course_id = ?1) RETURNING id",
                        VALUES(INTEGER(course->id)), into_integer(&deleted), err) &&
           (deleted || fail_request(request, MHD_HTTP_CONFLICT, err,
                                    "this course has assignments: delete those first"));
}

bool course_act(struct request *request, course_action *action, struct error *err)
{
    struct course course;
    AUTO_JSON cJSON *input = NULL;

    return course_in_route(request, ACCESS_MANAGER, &course, err) &&
           input_read(request, &input, err) && action(request, &course, input, err);
}
