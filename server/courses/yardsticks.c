#include "server/courses/yardsticks.h"

#include "server/store/submissions.h"

bool yardsticks_list(struct store *store, const char *device, cJSON **out, struct error *err)
{
    return store_read(store,
                      "SELECT DISTINCT p.problem, problem_version FROM assignment_problems AS p"
                      " LEFT JOIN reference_scores AS r ON r.problem = p.problem AND device = ?1"
                      " WHERE relative_to = 'reference' AND tiers != '[]'",
                      VALUES(TEXT(device)), out, err);
}

bool yardstick_write(struct store *store, const struct problem *problem, const cJSON *result,
                     struct error *err)
{
    struct outcome outcome = outcome_of(result);

    return store_write(store,
                       "REPLACE INTO reference_scores (problem, device, problem_version, score)"
                       " VALUES (?1, ?2, ?3, ?4)",
                       VALUES(TEXT(problem_id(problem)), TEXT(outcome.device),
                              TEXT(problem_version(problem)), REAL(outcome.score)),
                       NULL, err);
}
