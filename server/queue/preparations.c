#include "server/queue/preparations.h"

#include "base/text.h"
#include "server/store/baselines.h"

#include <glib.h>
#include <pthread.h>

#define PAR_FILE "par.cu"
#define REFERENCE_FILE "reference.cu"

struct preparations {
    pthread_mutex_t lock;
    GHashTable *taken; /* from name_of to the version and the source that it then had */
};

/* The server's own problems come first, as they are the ones that its users are set. */
static const struct phase {
    bool built_in;
    bool par;
} phases[] = {{false, false}, {false, true}, {true, false}, {true, true}};

struct preparations *preparations_create(void)
{
    struct preparations *preparations = xcalloc(1, sizeof *preparations);

    pthread_mutex_init(&preparations->lock, NULL);
    preparations->taken = g_hash_table_new_full(g_str_hash, g_str_equal, free, free);
    return preparations;
}

void preparations_free(struct preparations *preparations)
{
    pthread_mutex_destroy(&preparations->lock);
    g_hash_table_destroy(preparations->taken);
    free(preparations);
}

static char *name_of(const char *device, const struct job *job)
{
    return xformat("%s %s %s", device, job->source ? job->file_name : "", problem_id(job->problem));
}

void preparations_return(struct preparations *preparations, const char *device,
                         const struct job *job)
{
    AUTO_FREE char *name = name_of(device, job);

    pthread_mutex_lock(&preparations->lock);
    g_hash_table_remove(preparations->taken, name);
    pthread_mutex_unlock(&preparations->lock);
}

/* False if it has been taken before. */
static bool take_once(struct preparations *preparations, const char *device, const struct job *job)
{
    char *name = name_of(device, job);
    char *state = xformat("%s %s", problem_version(job->problem), job->source ? job->source : "");

    pthread_mutex_lock(&preparations->lock);
    bool is_new = g_strcmp0(g_hash_table_lookup(preparations->taken, name), state) != 0;
    g_hash_table_replace(preparations->taken, name, state);
    pthread_mutex_unlock(&preparations->lock);
    return is_new;
}

bool preparations_take_baseline(struct preparations *preparations, struct store *store,
                                const char *device, const struct snapshot *snapshot,
                                struct job *out)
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

        if (job.source && take_once(preparations, device, &job)) {
            *out = job;
            return true;
        }
    }
    return false;
}

bool preparations_take(struct preparations *preparations, const char *device,
                       const struct snapshot *snapshot, struct job *out)
{
    const struct library *library = snapshot_library(snapshot);

    for (const struct phase *phase = phases; phase < phases + COUNT_OF(phases); phase++) {
        for (size_t i = 0; i < library_count(library); i++) {
            const struct problem *problem = library_at(library, i);
            bool built_in = snapshot_provenance(snapshot, problem_id(problem)).revision == 0;
            struct job job = {problem, phase->par ? problem_par(problem) : NULL, PAR_FILE};

            if (built_in == phase->built_in && (job.source || !phase->par) &&
                take_once(preparations, device, &job)) {
                *out = job;
                return true;
            }
        }
    }
    return false;
}

static bool is_disturbed(const struct result *result)
{
    for (size_t i = 0; i < result->timing_count; i++) {
        if (result->timings[i].noisy || result->timings[i].throttled)
            return true;
    }
    return false;
}

bool preparation_finish(struct store *store, const struct job *job, const struct result *result,
                        struct error *err)
{
    AUTO_FREE struct score *known = NULL;

    if (!job->source)
        return true;
    if (!result->score)
        return fail_input(err, "%s gets %s: %s", job->file_name, verdict_name(result->verdict),
                          result->message);
    if (string_equal(job->file_name, REFERENCE_FILE))
        return reference_write(store, job->problem, result, err);

    return par_read(store, job->problem, result->device.name, result_model(result), &known, err) &&
           ((known && is_disturbed(result)) || par_write(store, job->problem, result, err));
}
