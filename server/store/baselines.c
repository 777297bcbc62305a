#include "server/store/baselines.h"

#include "base/memory.h"
#include "server/store/models.h"

#define NEW_BASELINE SQL_BASELINE_OF("r")

const char *const baseline_names[] = {"par", "reference", NULL};

static const struct row_field missing_fields[] = {
    FIELD(struct missing_baseline, problem),
    CHOICE_FIELD(struct missing_baseline, relative_to, baseline_names),
    {0},
};

bool baselines_missing(struct store *store, const char *device, const char *versions,
                       struct missing_baseline **out, size_t *count, struct error *err)
{
    return store_query(store,
                       "SELECT DISTINCT problem, relative_to FROM assignment_problems AS p"
                       " JOIN (SELECT key, ?1 AS device, ?2 AS model, value AS problem_version"
                       "  FROM json_each(?3)) AS s ON key = problem"
                       " WHERE tiers != '[]' AND " SQL_BASELINE " IS NULL",
                       VALUES(TEXT(device), TEXT(model_current(device)), TEXT(versions)),
                       into_rows(missing_fields, out, count), err);
}

static const struct row_field score_fields[] = {
    FIELD(struct score, value),
    CHOICE_FIELD(struct score, unit, score_unit_names),
    {0},
};

bool par_read(struct store *store, const struct problem *problem, const char *device,
              const char *model, struct score **out, struct error *err)
{
    return store_query(store,
                       "SELECT score AS value, unit FROM pars WHERE problem = ?1 AND device = ?2"
                       " AND problem_version = ?3 AND source = ?4 AND model = ?5",
                       VALUES(TEXT(problem_id(problem)), TEXT(device),
                              TEXT(problem_version(problem)), TEXT(problem_par(problem)),
                              TEXT(model)),
                       into_rows(score_fields, out, NULL), err);
}

bool par_write(struct store *store, const struct problem *problem, const struct result *result,
               struct error *err)
{
    return store_write(
        store,
        "REPLACE INTO pars"
        " (problem, device, problem_version, source, score, unit, model)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
        VALUES(TEXT(problem_id(problem)), TEXT(result->device.name), TEXT(problem_version(problem)),
               TEXT(problem_par(problem)), REAL(result->score->value),
               TEXT(score_unit_name(result->score->unit)), TEXT(result_model(result))),
        err);
}

bool reference_write(struct store *store, const struct problem *problem,
                     const struct result *result, struct error *err)
{
    return store_write(store,
                       "REPLACE INTO reference_scores"
                       " (problem, device, model, problem_version, score)"
                       " VALUES (?1, ?2, ?3, ?4, ?5)",
                       VALUES(TEXT(problem_id(problem)), TEXT(result->device.name),
                              TEXT(result_model(result)), TEXT(problem_version(problem)),
                              REAL(result->score->value)),
                       err);
}

/* Results for a version that is no longer on offer are left for rejudge_apply to refuse. */
bool baselines_check_rejudge(struct store *store, int64_t rejudge_id, const char *versions,
                             struct error *err)
{
    AUTO_FREE struct missing_baseline *missing = NULL;

    if (!store_query(store,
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
                     " AND " SQL_BASELINE " IS NOT NULL AND " NEW_BASELINE " IS NULL LIMIT 1",
                     VALUES(INTEGER(rejudge_id), TEXT(versions)),
                     into_rows(missing_fields, &missing, NULL), err))
        return false;

    return !missing ||
           fail_input(err,
                      "the %s of %s has no score under the timing model " EMULATOR_MODEL " yet, so "
                      "this would take away points for speed. Try again shortly. If the server's "
                      "log says that it failed, mend it or change the assignment's tiers",
                      baseline_names[missing->relative_to], missing->problem);
}
