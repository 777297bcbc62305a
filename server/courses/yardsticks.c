#include "server/courses/yardsticks.h"

#include "server/store/models.h"
#include "server/store/submissions.h"

#define NEW_YARDSTICK SQL_YARDSTICK_OF("r")

bool yardsticks_missing(struct store *store, const char *device, const char *versions, cJSON **out,
                        struct error *err)
{
    return store_read(store,
                      "SELECT DISTINCT problem, relative_to FROM assignment_problems AS p"
                      " JOIN (SELECT key, ?1 AS device, ?2 AS model, value AS problem_version"
                      "  FROM json_each(?3)) AS s ON key = problem"
                      " WHERE tiers != '[]' AND " SQL_YARDSTICK " IS NULL",
                      VALUES(TEXT(device), TEXT(model_current(device)), TEXT(versions)), out, err);
}

bool yardstick_write(struct store *store, const struct problem *problem, const cJSON *result,
                     struct error *err)
{
    struct outcome outcome = outcome_of(result);

    return store_write(store,
                       "REPLACE INTO reference_scores"
                       " (problem, device, model, problem_version, score)"
                       " VALUES (?1, ?2, ?3, ?4, ?5)",
                       VALUES(TEXT(problem_id(problem)), TEXT(outcome.device), TEXT(outcome.model),
                              TEXT(problem_version(problem)), REAL(outcome.score)),
                       NULL, err);
}

/* Results for a version that is no longer on offer are left for rejudge_apply to refuse. */
bool yardsticks_check_rejudge(struct store *store, int64_t rejudge_id, const char *versions,
                              struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_read_one(store,
                        "SELECT p.problem, relative_to FROM regradings AS r"
                        " JOIN submissions AS s ON s.id = submission_id"
                        " JOIN assignment_problems AS p USING (problem)"
                        " JOIN assignments AS a ON a.id = assignment_id"
                        " JOIN enrolments USING (course_id, user_id)"
                        " WHERE rejudge_id = ?1 AND r.score IS NOT NULL"
                        " AND r.device = s.device AND r.model != s.model"
                        " AND (p.problem, r.problem_version) IN"
                        "  (SELECT key, value FROM json_each(?2))"
                        " AND tiers != '[]' AND created_at >= opens_at"
                        " AND " SQL_YARDSTICK " IS NOT NULL AND " NEW_YARDSTICK " IS NULL LIMIT 1",
                        VALUES(INTEGER(rejudge_id), TEXT(versions)), &row, err))
        return false;

    return !row ||
           fail_input(err,
                      "the %s of %s has no score under the timing model " EMULATOR_MODEL " yet, so "
                      "this would take away points for speed. Try again shortly. If the server's "
                      "log says that it failed, mend it or change the assignment's tiers",
                      json_string(row, "relative_to", ""), json_string(row, "problem", ""));
}
