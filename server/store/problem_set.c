#include "server/store/problem_set.h"

#include "base/list.h"
#include "base/memory.h"
#include "base/text.h"
#include "runner/core/verdict.h"
#include "server/store/leaderboard.h"
#include "server/store/revisions.h"

#include <pthread.h>
#include <stdatomic.h>

struct stored_problem {
    struct problem *problem;
    struct provenance provenance;
};

struct snapshot {
    atomic_size_t holders;
    struct library *library; /* borrows from `stored`, and from the built-in problems */
    struct stored_problem *stored;
    size_t stored_count;
};

struct problem_set {
    struct store *store;
    struct library *built_in;

    pthread_mutex_t changing; /* held from a change in the store until its snapshot is current */
    pthread_mutex_t lock;     /* for `current`, and never held for long */
    struct snapshot *current;
};

void snapshot_release(struct snapshot *snapshot)
{
    if (!snapshot || --snapshot->holders > 0)
        return;

    library_free(snapshot->library);
    for (size_t i = 0; i < snapshot->stored_count; i++)
        problem_free(snapshot->stored[i].problem);
    free(snapshot->stored);
    free(snapshot);
}

const struct library *snapshot_library(const struct snapshot *snapshot)
{
    return snapshot->library;
}

struct provenance snapshot_provenance(const struct snapshot *snapshot, const char *id)
{
    for (size_t i = snapshot->stored_count; i > 0; i--) {
        if (string_equal(problem_id(snapshot->stored[i - 1].problem), id))
            return snapshot->stored[i - 1].provenance;
    }
    return (struct provenance){ORIGIN_BUILT_IN};
}

/* Another release may have stored what this one cannot read. That is shown, and stops nothing. */
static bool add_stored(struct problem_set *set, struct snapshot *snapshot,
                       const struct revision *revision, struct error *err)
{
    struct stored_problem stored = {.provenance = {revision->origin, revision->id}};
    AUTO_JSON cJSON *packed = NULL;
    struct error unread;

    if (!column_parse(revision->packed, "packed", &packed, &unread) ||
        !problem_unpack(packed, &stored.problem, &unread)) {
        log_message(LEVEL_WARNING, "problem_refused", "skipping a stored problem: %s",
                    unread.message);
        return revision_finish(set->store, stored.provenance.revision, NULL, unread.message, err);
    }

    *APPEND(snapshot->stored, snapshot->stored_count) = stored;
    library_put(snapshot->library, stored.problem);
    return true;
}

static bool fill_snapshot(struct problem_set *set, struct snapshot *snapshot, struct error *err)
{
    AUTO_FREE struct revision *revisions = NULL;
    size_t count;

    if (!revisions_read_in_force(set->store, &revisions, &count, err))
        return false;

    for (size_t i = 0; i < count; i++) {
        if (!add_stored(set, snapshot, &revisions[i], err))
            return false;
    }

    AUTO_FREE char *versions = library_versions(snapshot->library);
    return leaderboard_adopt(set->store, versions, err);
}

/* With `changing` held. */
static bool publish(struct problem_set *set, struct error *err)
{
    struct snapshot *fresh = xcalloc(1, sizeof *fresh);

    fresh->holders = 1;
    fresh->library = library_view(set->built_in);
    if (!fill_snapshot(set, fresh, err)) {
        snapshot_release(fresh);
        return false;
    }

    pthread_mutex_lock(&set->lock);
    struct snapshot *previous = set->current;
    set->current = fresh;
    pthread_mutex_unlock(&set->lock);

    snapshot_release(previous);
    return true;
}

bool problem_set_create(struct store *store, struct problem_set **out, struct error *err)
{
    struct library *built_in;

    if (!library_load(NULL, 0, &built_in, err))
        return false;
    for (size_t i = 0; i < library_error_count(built_in); i++)
        log_message(LEVEL_WARNING, "problem_refused", "skipping a problem: %s",
                    library_error_at(built_in, i));

    *out = xcalloc(1, sizeof **out);
    **out = (struct problem_set){.store = store, .built_in = built_in};
    pthread_mutex_init(&(*out)->changing, NULL);
    pthread_mutex_init(&(*out)->lock, NULL);
    return true;
}

void problem_set_free(struct problem_set *set)
{
    if (!set)
        return;

    snapshot_release(set->current);
    library_free(set->built_in);
    pthread_mutex_destroy(&set->lock);
    pthread_mutex_destroy(&set->changing);
    free(set);
}

bool problem_set_is_built_in(const struct problem_set *set, const char *id)
{
    return library_get(set->built_in, id) != NULL;
}

bool problem_set_refresh(struct problem_set *set, struct error *err)
{
    pthread_mutex_lock(&set->changing);
    bool published = publish(set, err);
    pthread_mutex_unlock(&set->changing);
    return published;
}

/* The caller's to free; NULL if the check has passed. */
static char *first_fault(const struct result *result)
{
    const struct problem_check *check = result->check;

    if (check && check->passed)
        return NULL;
    if (result->verdict != VERDICT_ACCEPTED)
        return xformat("The reference does not pass (%s). %s",
                       verdict_title(verdict_name(result->verdict)), result->message);

    for (size_t i = 0; check && i < check->finding_count; i++) {
        if (check->findings[i].severity == SEVERITY_ERROR)
            return xstrdup(check->findings[i].message);
    }
    return xstrdup(result->message);
}

bool problem_set_finish_check(struct problem_set *set, int64_t revision,
                              const struct result *result, struct error *err)
{
    AUTO_FREE char *fault = first_fault(result);

    if (fault)
        log_message(LEVEL_WARNING, "problem_refused", "the problem %s fails its check: %s",
                    result->problem, fault);

    pthread_mutex_lock(&set->changing);
    bool finished =
        revision_finish(set->store, revision, result, fault, err) && (fault || publish(set, err));
    pthread_mutex_unlock(&set->changing);
    return finished;
}

bool problem_set_read_revision(struct problem_set *set, int64_t id, struct revision **out,
                               bool *is_offered, struct error *err)
{
    pthread_mutex_lock(&set->changing);
    bool read = revision_read(set->store, id, out, err);
    *is_offered = read && *out && snapshot_provenance(set->current, (*out)->problem).revision == id;
    pthread_mutex_unlock(&set->changing);
    return read;
}

struct snapshot *problem_set_take(struct problem_set *set)
{
    pthread_mutex_lock(&set->lock);
    struct snapshot *snapshot = set->current;
    snapshot->holders++;
    pthread_mutex_unlock(&set->lock);
    return snapshot;
}
