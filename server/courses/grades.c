#include "server/courses/grades.h"

#include "base/zone_time.h"
#include "server/courses/people.h"
#include "server/courses/yardsticks.h"
#include "server/store/models.h"

/* ?1 is the course, and ?2 the one student or 0. */
#define OF_STUDENTS " WHERE course_id = ?1 AND ?2 IN (0, id)" STUDENT_ORDER

/* One student's submissions to one problem. */
struct tally {
    int attempts;
    int pending;
    int judge_errors;
    int outdated;
    const cJSON *counted; /* the accepted one with the most points, else the latest */
    bool accepted;
    struct effort effort;
    struct award award;
};

/* Of two that earn the same, one on time is better, then the faster, then the earlier. */
static bool improves(const struct tally *tally, const cJSON *submission, const struct award *award)
{
    if (!tally->accepted || award->points != tally->award.points)
        return !tally->accepted || award->points > tally->award.points;
    if (award->days_late != tally->award.days_late)
        return award->days_late < tally->award.days_late;

    return json_string_is(submission, "device", json_string(tally->counted, "device", "")) &&
           json_string_is(submission, "model", json_string(tally->counted, "model", "")) &&
           json_number(submission, "score", 0) < tally->effort.score;
}

static void count_submission(struct tally *tally, const cJSON *submission,
                             const struct worth *worth, const struct deadline *deadline)
{
    const char *verdict = json_string(submission, "verdict", NULL);
    bool accepted = verdict && string_equal(verdict, "accepted");
    struct effort effort = {
        .received = row_integer(submission, "received"),
        .score = json_number(submission, "score", 0),
        .yardstick = json_number(submission, "yardstick", 0),
    };
    struct award award = points_award(accepted ? worth : &(struct worth){0}, deadline, &effort);

    tally->attempts++;
    tally->pending += !verdict;
    tally->judge_errors += verdict && string_equal(verdict, "judge_error");
    tally->outdated += accepted && model_is_outdated(json_string(submission, "model", ""));
    if (accepted ? improves(tally, submission, &award) : !tally->accepted) {
        tally->counted = submission;
        tally->accepted = accepted;
        tally->effort = effort;
        tally->award = award;
    }
}

static void add_if(cJSON *object, const char *key, bool known, double number)
{
    cJSON_AddItemToObject(object, key, known ? json_create_number(number) : cJSON_CreateNull());
}

static void describe(cJSON *mark, const struct tally *tally, const struct worth *worth)
{
    const struct effort *effort = &tally->effort;
    const char *model = json_string(tally->counted, "model", "");
    bool compared = tally->accepted && effort->yardstick > 0;
    bool full = tally->accepted && tally->award.points >= points_round(points_possible(worth));

    json_add_number(mark, "points", tally->award.points);
    json_add_number(mark, "correctness", tally->accepted ? worth->correct : 0);
    add_if(mark, "speed", compared || !tally->accepted || worth->tier_count == 0,
           tally->award.speed);
    json_add_number(mark, "days_late", tally->award.days_late);
    json_add_number(mark, "penalty", tally->award.penalty);
    json_add_number(mark, "attempts", tally->attempts);
    json_add_number(mark, "pending", tally->pending);
    json_add_number(mark, "needs_regrading", full ? 0 : tally->judge_errors);
    json_add_number(mark, "outdated_scores", tally->outdated);

    add_if(mark, "submission", tally->counted, json_number(tally->counted, "id", 0));
    json_add_string(mark, "received_at", json_string(tally->counted, "created_at", NULL));
    json_add_string(mark, "verdict", json_string(tally->counted, "verdict", NULL));
    json_add_string(mark, "device", json_string(tally->counted, "device", NULL));
    json_add_string(mark, "model", model[0] ? model : NULL);
    add_if(mark, "score", tally->accepted, effort->score);
    add_if(mark, "ratio", compared, compared ? effort->score / effort->yardstick : 0);
}

static void add_marks(cJSON *student, const cJSON *assignment, const cJSON *submissions)
{
    struct deadline deadline = {
        .due = time_from_stamp(
            json_string(student, "extension", json_string(assignment, "due_at", ""))),
        .penalty = json_number(assignment, "late_penalty", 0),
        .cap = json_number(assignment, "late_penalty_cap", 0),
    };
    cJSON *marks = cJSON_AddArrayToObject(student, "problems");
    const cJSON *problem;
    const cJSON *submission;
    double points = 0;

    cJSON_ArrayForEach (problem, json_member(assignment, "problems")) {
        const char *id = json_string(problem, "problem", "");
        struct worth worth = assignment_worth(problem);
        struct tally tally = {0};
        cJSON *mark = json_append_object(marks);

        cJSON_ArrayForEach (submission, submissions) {
            if (json_string_is(submission, "problem", id))
                count_submission(&tally, submission, &worth, &deadline);
        }
        json_add_string(mark, "problem", id);
        describe(mark, &tally, &worth);
        points += tally.award.points;
    }
    json_add_number(student, "points", points_round(points));
}

/* A query for each student keeps memory small, and lets other requests' reads in between. */
static bool grade_student(struct store *store, const cJSON *assignment, cJSON *student,
                          struct error *err)
{
    AUTO_JSON cJSON *submissions = NULL;

    if (!store_read(store,
                    "SELECT p.problem, id, verdict, score, device, model, created_at,"
                    " CAST(strftime('%s', substr(created_at, 1, 19)) AS INTEGER) AS received,"
                    " " SQL_YARDSTICK " AS yardstick"
                    " FROM assignment_problems AS p CROSS JOIN submissions AS s USING (problem)"
                    " WHERE assignment_id = ?1 AND user_id = ?2 AND run IS NULL"
                    " AND created_at >= ?3 ORDER BY p.problem, id",
                    VALUES(INTEGER(row_integer(assignment, "id")),
                           INTEGER(row_integer(student, "id")),
                           TEXT(json_string(assignment, "opens_at", ""))),
                    &submissions, err))
        return false;

    add_marks(student, assignment, submissions);
    return true;
}

bool grades_read(struct request *request, const struct course *course, const cJSON *assignment,
                 cJSON **out, struct error *err)
{
    /* An extension lapses when the deadline is moved past it. */
    if (!store_read(request->site->store,
                    "SELECT id, " STUDENT_COLUMNS ", (SELECT due_at FROM extensions AS e"
                    " WHERE assignment_id = ?3 AND e.user_id = id AND due_at > ?4) AS extension"
                    " FROM enrolments JOIN users ON id = user_id" OF_STUDENTS,
                    VALUES(INTEGER(course->id), INTEGER(course->manages ? 0 : request->user.id),
                           INTEGER(row_integer(assignment, "id")),
                           TEXT(json_string(assignment, "due_at", ""))),
                    out, err))
        return false;

    for (cJSON *student = (*out)->child; student; student = student->next) {
        if (!grade_student(request->site->store, assignment, student, err))
            return false;
        cJSON_DeleteItemFromObjectCaseSensitive(student, "id");
    }
    return true;
}

/* `grade` is NULL for a student who was removed while the book was being read. */
static void add_summary(cJSON *student, const cJSON *assignment, const cJSON *grade)
{
    cJSON *summary = json_append_object(cJSON_GetObjectItem(student, "grades"));
    double points = json_number(grade, "points", 0);
    double attempts = 0;
    double pending = 0;
    double needs_regrading = 0;
    double outdated = 0;
    bool late = false;
    const cJSON *mark;

    cJSON_ArrayForEach (mark, json_member(grade, "problems")) {
        attempts += json_number(mark, "attempts", 0);
        pending += json_number(mark, "pending", 0);
        needs_regrading += json_number(mark, "needs_regrading", 0);
        outdated += json_number(mark, "outdated_scores", 0);
        late |= json_number(mark, "days_late", 0) > 0 && cJSON_IsNumber(json_member(mark, "score"));
    }

    json_add_number(summary, "assignment", json_number(assignment, "id", 0));
    json_add_number(summary, "points", points);
    json_add_number(summary, "attempts", attempts);
    json_add_number(summary, "pending", pending);
    json_add_number(summary, "needs_regrading", needs_regrading);
    json_add_number(summary, "outdated_scores", outdated);
    cJSON_AddBoolToObject(summary, "late", late);
    json_add_string(summary, "extension", json_string(grade, "extension", NULL));
    cJSON_SetNumberHelper(cJSON_GetObjectItem(student, "points"),
                          points_round(json_number(student, "points", 0) + points));
}

static int compare_users(const cJSON *left, const cJSON *right)
{
    return sqlite3_stricmp(json_string(left, "user", ""), json_string(right, "user", ""));
}

static bool add_column(struct request *request, const struct course *course,
                       const cJSON *assignment, cJSON *students, struct error *err)
{
    AUTO_JSON cJSON *grades = NULL;

    if (!grades_read(request, course, assignment, &grades, err))
        return false;

    /* Both lists are in order of name, but someone may have joined or left in between. */
    const cJSON *grade = grades->child;
    for (cJSON *student = students->child; student; student = student->next) {
        while (grade && compare_users(grade, student) < 0)
            grade = grade->next;
        add_summary(student, assignment, grade && !compare_users(grade, student) ? grade : NULL);
    }
    return true;
}

bool grades_read_book(struct request *request, const struct course *course, cJSON **out,
                      struct error *err)
{
    AUTO_JSON cJSON *assignments = NULL;
    AUTO_JSON cJSON *students = NULL;
    const cJSON *assignment;
    double possible = 0;

    if (!assignment_list(request, course, &assignments, err) ||
        !store_read(request->site->store,
                    "SELECT " STUDENT_COLUMNS ", 0 AS points"
                    " FROM enrolments JOIN users ON id = user_id" OF_STUDENTS,
                    VALUES(INTEGER(course->id), INTEGER(course->manages ? 0 : request->user.id)),
                    &students, err))
        return false;

    for (cJSON *student = students->child; student; student = student->next)
        cJSON_AddArrayToObject(student, "grades");
    cJSON_ArrayForEach (assignment, assignments) {
        if (!add_column(request, course, assignment, students, err))
            return false;
        possible += json_number(assignment, "possible", 0);
    }

    *out = cJSON_CreateObject();
    json_add_number(*out, "possible", points_round(possible));
    cJSON_AddItemToObject(*out, "assignments", assignments);
    cJSON_AddItemToObject(*out, "students", students);
    assignments = students = NULL;
    return true;
}
