#include "server/chores.h"

#include "server/store/pars.h"

size_t chore_count(const struct library *library)
{
    return 2 * library_count(library);
}

static bool is_disturbed(const cJSON *result)
{
    const cJSON *timing;

    cJSON_ArrayForEach (timing, json_member(result, "timings")) {
        if (cJSON_IsTrue(json_member(timing, "noisy")) ||
            cJSON_IsTrue(json_member(timing, "throttled")))
            return true;
    }
    return false;
}

static bool grade_par(const struct problem *problem, struct store *store, struct worker *worker,
                      struct error *err)
{
    struct job job = {problem, problem_par(problem), "par.cu"};
    AUTO_JSON cJSON *known = NULL;
    AUTO_JSON cJSON *result = NULL;

    if (!job.source)
        return true;
    if (!par_read(store, problem, worker_device(worker)->name, &known, err) ||
        !worker_grade(worker, &job, (struct progress_listener){0}, &result, err))
        return false;
    if (!json_member(result, "score"))
        return fail_input(err, "its par gets %s: %s", json_string(result, "verdict", ""),
                          json_string(result, "message", ""));
    return (known && is_disturbed(result)) || par_write(store, problem, result, err);
}

bool chore_do(size_t index, const struct library *library, struct store *store,
              struct worker *worker, struct error *err)
{
    size_t count = library_count(library);
    const struct problem *problem = library_at(library, index % count);

    return (index < count ? worker_prepare(worker, problem, err)
                          : grade_par(problem, store, worker, err)) ||
           fail_within(err, "cannot prepare %s", problem_id(problem));
}
