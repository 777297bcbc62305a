#include "server/courses/yardsticks.h"

#include "server/store/submissions.h"

bool yardsticks_missing(struct store *store, const char *device, const char *versions, cJSON **out,
                        struct error *err)
{
    return store_read(store,
                      "SELECT DISTINCT problem FROM assignment_problems JOIN json_each(?2)"
                      " ON key = problem WHERE relative_to = 'reference' AND tiers != '[]'"
                      " AND (problem, ?1, value) NOT IN"
                      " (SELECT problem, device, problem_version FROM reference_scores)",
                      VALUES(TEXT(device), TEXT(versions)), out, err);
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
