#include "server/courses/yardsticks.h"

bool yardsticks_measure(struct store *store, struct worker *worker, const struct problem *problem,
                        struct error *err)
{
    struct job job = {problem, problem_reference(problem), "reference.cu"};
    const char *device = worker_device(worker)->name;
    const char *version = problem_version(problem);
    AUTO_JSON cJSON *known = NULL;
    AUTO_JSON cJSON *result = NULL;

    if (!store_read_one(store,
                        "SELECT score FROM reference_scores"
                        " WHERE problem = ?1 AND device = ?2 AND problem_version = ?3",
                        VALUES(TEXT(problem_id(problem)), TEXT(device), TEXT(version)), &known,
                        err))
        return false;
    if (known)
        return true;
    if (!worker_grade(worker, &job, (struct progress_listener){0}, &result, err))
        return false;

    const cJSON *score = json_member(result, "score");
    if (!score)
        return fail_input(err, "its reference gets %s: %s", json_string(result, "verdict", ""),
                          json_string(result, "message", ""));

    return store_write(store,
                       "REPLACE INTO reference_scores (problem, device, problem_version, score)"
                       " VALUES (?1, ?2, ?3, ?4)",
                       VALUES(TEXT(problem_id(problem)), TEXT(device), TEXT(version),
                              REAL(json_number(score, "value", 0))),
                       NULL, err);
}
