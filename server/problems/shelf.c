#include "server/problems/shelf.h"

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

struct shelf {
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
    return (struct provenance){"built-in"};
}

/* Another release may have stored what this one cannot read. That is shown, and stops nothing. */
static bool add_stored(struct shelf *shelf, struct snapshot *snapshot, cJSON *row,
                       struct error *err)
{
    bool pushed = json_string_is(row, "origin", ORIGIN_PUSH);
    struct stored_problem stored = {
        .provenance = {pushed ? ORIGIN_PUSH : ORIGIN_FOLDER, row_integer(row, "id")},
    };
    struct error unread;

    if (!row_expand(row, "packed", &unread) ||
        !problem_unpack(json_member(row, "packed"), &stored.problem, &unread)) {
        log_message(LEVEL_WARNING, "problem_refused", "skipping a stored problem: %s",
                    unread.message);
        return revision_finish(shelf->store, stored.provenance.revision, NULL, unread.message, err);
    }

    snapshot->stored = xgrow(snapshot->stored, snapshot->stored_count, sizeof *snapshot->stored);
    snapshot->stored[snapshot->stored_count++] = stored;
    library_put(snapshot->library, stored.problem);
    return true;
}

static bool fill_snapshot(struct shelf *shelf, struct snapshot *snapshot, struct error *err)
{
    AUTO_JSON cJSON *rows = NULL;
    cJSON *row;

    if (!revisions_read_in_force(shelf->store, &rows, err))
        return false;

    cJSON_ArrayForEach (row, rows) {
        if (!add_stored(shelf, snapshot, row, err))
            return false;
    }

    AUTO_FREE char *versions = library_versions(snapshot->library);
    return leaderboard_adopt(shelf->store, versions, err);
}

/* With `changing` held. */
static bool publish(struct shelf *shelf, struct error *err)
{
    struct snapshot *fresh = xcalloc(1, sizeof *fresh);

    fresh->holders = 1;
    fresh->library = library_view(shelf->built_in);
    if (!fill_snapshot(shelf, fresh, err)) {
        snapshot_release(fresh);
        return false;
    }

    pthread_mutex_lock(&shelf->lock);
    struct snapshot *previous = shelf->current;
    shelf->current = fresh;
    pthread_mutex_unlock(&shelf->lock);

    snapshot_release(previous);
    return true;
}

bool shelf_create(struct store *store, struct shelf **out, struct error *err)
{
    struct library *built_in;

    if (!library_load(NULL, 0, &built_in, err))
        return false;
    for (size_t i = 0; i < library_error_count(built_in); i++)
        log_message(LEVEL_WARNING, "problem_refused", "skipping a problem: %s",
                    library_error_at(built_in, i));

    *out = xcalloc(1, sizeof **out);
    **out = (struct shelf){.store = store, .built_in = built_in};
    pthread_mutex_init(&(*out)->changing, NULL);
    pthread_mutex_init(&(*out)->lock, NULL);
    return true;
}

void shelf_free(struct shelf *shelf)
{
    if (!shelf)
        return;

    snapshot_release(shelf->current);
    library_free(shelf->built_in);
    pthread_mutex_destroy(&shelf->lock);
    pthread_mutex_destroy(&shelf->changing);
    free(shelf);
}

bool shelf_is_built_in(const struct shelf *shelf, const char *id)
{
    return library_get(shelf->built_in, id) != NULL;
}

bool shelf_refresh(struct shelf *shelf, struct error *err)
{
    pthread_mutex_lock(&shelf->changing);
    bool published = publish(shelf, err);
    pthread_mutex_unlock(&shelf->changing);
    return published;
}

/* The caller's to free; NULL if the check has passed. */
static char *first_fault(const cJSON *result)
{
    const cJSON *check = json_member(result, "check");
    const char *verdict = json_string(result, "verdict", "");
    const char *message = json_string(result, "message", "");
    const cJSON *finding;

    if (json_is_true(check, "passed"))
        return NULL;
    if (!string_equal(verdict, verdict_name(VERDICT_ACCEPTED)))
        return xformat("The reference does not pass (%s). %s", verdict_title(verdict), message);

    cJSON_ArrayForEach (finding, json_member(check, "findings")) {
        if (json_string_is(finding, "severity", "error"))
            return xstrdup(json_string(finding, "message", ""));
    }
    return xstrdup(message);
}

bool shelf_finish_check(struct shelf *shelf, int64_t revision, const cJSON *result,
                        struct error *err)
{
    AUTO_FREE char *fault = first_fault(result);

    if (fault)
        log_message(LEVEL_WARNING, "problem_refused", "the problem %s fails its check: %s",
                    json_string(result, "problem", ""), fault);

    pthread_mutex_lock(&shelf->changing);
    bool finished = revision_finish(shelf->store, revision, result, fault, err) &&
                    (fault || publish(shelf, err));
    pthread_mutex_unlock(&shelf->changing);
    return finished;
}

bool shelf_read_revision(struct shelf *shelf, int64_t id, cJSON **out, struct error *err)
{
    pthread_mutex_lock(&shelf->changing);
    bool read = revision_read(shelf->store, id, out, err);
    if (read && *out) {
        const char *problem = json_string(*out, "problem", "");

        cJSON_AddBoolToObject(*out, "offered",
                              snapshot_provenance(shelf->current, problem).revision == id);
    }
    pthread_mutex_unlock(&shelf->changing);
    return read;
}

struct snapshot *shelf_take(struct shelf *shelf)
{
    pthread_mutex_lock(&shelf->lock);
    struct snapshot *snapshot = shelf->current;
    snapshot->holders++;
    pthread_mutex_unlock(&shelf->lock);
    return snapshot;
}
