#include "server/queue/preparations.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/store/baselines.h"
#include "server/store/models.h"
#include "server/store/pars.h"

#include <pthread.h>

#define PAR_FILE "par.cu"
#define REFERENCE_FILE "reference.cu"

struct chores {
    pthread_mutex_t lock;
    cJSON *taken; /* for each chore's name, the version and the source that it last had */
};

/* The server's own problems come first, as they are the ones that its users are set. */
static const struct round {
    bool built_in;
    bool par;
} rounds[] = {{false, false}, {false, true}, {true, false}, {true, true}};

struct chores *chores_create(void)
{
    struct chores *chores = xcalloc(1, sizeof *chores);

    pthread_mutex_init(&chores->lock, NULL);
    chores->taken = cJSON_CreateObject();
    return chores;
}

void chores_free(struct chores *chores)
{
    pthread_mutex_destroy(&chores->lock);
    cJSON_Delete(chores->taken);
    free(chores);
}

static char *chore_name(const char *device, const struct job *job)
{
    return xformat("%s %s %s", device, job->source ? job->file_name : "", problem_id(job->problem));
}

void chores_return(struct chores *chores, const char *device, const struct job *job)
{
    AUTO_FREE char *name = chore_name(device, job);

    pthread_mutex_lock(&chores->lock);
    cJSON_DeleteItemFromObjectCaseSensitive(chores->taken, name);
    pthread_mutex_unlock(&chores->lock);
}

/* False if it has been taken before. */
static bool take_once(struct chores *chores, const char *device, const struct job *job)
{
    AUTO_FREE char *name = chore_name(device, job);
    AUTO_FREE char *state =
        xformat("%s %s", problem_version(job->problem), job->source ? job->source : "");

    pthread_mutex_lock(&chores->lock);
    bool is_new = !json_string_is(chores->taken, name, state);
    if (is_new) {
        cJSON_DeleteItemFromObjectCaseSensitive(chores->taken, name);
        json_add_string(chores->taken, name, state);
    }
    pthread_mutex_unlock(&chores->lock);
    return is_new;
}

bool chores_take_yardstick(struct chores *chores, struct store *store, const char *device,
                           const struct snapshot *snapshot, struct job *out)
{
    const struct library *library = snapshot_library(snapshot);
    AUTO_FREE char *versions = library_versions(library);
    AUTO_FREE struct missing_baseline *missing = NULL;
    struct error asked_again_later;
    size_t count = 0;

    baselines_missing(store, device, versions, &missing, &count, &asked_again_later);
    for (size_t i = 0; i < count; i++) {
        const struct problem *problem = library_get(library, missing[i].problem);
        struct job job = missing[i].relative_to == BASELINE_PAR
                             ? (struct job){problem, problem_par(problem), PAR_FILE}
                             : (struct job){problem, problem_reference(problem), REFERENCE_FILE};

        if (job.source && take_once(chores, device, &job)) {
            *out = job;
            return true;
        }
    }
    return false;
}

bool chores_take(struct chores *chores, const char *device, const struct snapshot *snapshot,
                 struct job *out)
{
    const struct library *library = snapshot_library(snapshot);

    for (const struct round *round = rounds; round < rounds + COUNT_OF(rounds); round++) {
        for (size_t i = 0; i < library_count(library); i++) {
            const struct problem *problem = library_at(library, i);
            bool built_in = snapshot_provenance(snapshot, problem_id(problem)).revision == 0;
            struct job job = {problem, round->par ? problem_par(problem) : NULL, PAR_FILE};

            if (built_in == round->built_in && (job.source || !round->par) &&
                take_once(chores, device, &job)) {
                *out = job;
                return true;
            }
        }
    }
    return false;
}

static bool is_disturbed(const cJSON *result)
{
    const cJSON *timing;

    cJSON_ArrayForEach (timing, json_member(result, "timings")) {
        if (json_is_true(timing, "noisy") || json_is_true(timing, "throttled"))
            return true;
    }
    return false;
}

bool chore_finish(struct store *store, const struct job *job, const cJSON *result,
                  struct error *err)
{
    const char *device = json_string(json_member(result, "device"), "name", "");
    AUTO_FREE struct score *known = NULL;

    if (!job->source)
        return true;
    if (!json_member(result, "score"))
        return fail_input(err, "%s gets %s: %s", job->file_name, json_string(result, "verdict", ""),
                          json_string(result, "message", ""));
    if (string_equal(job->file_name, REFERENCE_FILE))
        return baseline_write(store, job->problem, result, err);

    return par_read(store, job->problem, device, model_of_result(result), &known, err) &&
           ((known && is_disturbed(result)) || par_write(store, job->problem, result, err));
}
