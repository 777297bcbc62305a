/* The server's problems, which change while it runs. Readers take a snapshot, which never changes
 * and lasts until its last holder releases it.
 *
 * A pushed problem hides a folder's of the same id, and that hides a built-in one. Pushed and
 * folders' problems both come from the store, where a revision gets into force by its check. */
#pragma once

#include "runner/problem/library.h"
#include "server/store/revisions.h"
#include "server/telemetry/log.h"

struct problem_set;
struct snapshot;

/* The first snapshot comes with the first problem_set_refresh. */
bool problem_set_create(struct store *store, struct problem_set **out, struct error *err);

/* Once every snapshot has been released. */
void problem_set_free(struct problem_set *set);

bool problem_set_is_built_in(const struct problem_set *set, const char *id);

/* Makes a new snapshot from the store, for those who take one from now on. */
bool problem_set_refresh(struct problem_set *set, struct error *err);

/* Stores the result of a revision's check, and offers the revision if it has passed. */
bool problem_set_finish_check(struct problem_set *set, int64_t revision,
                              const struct result *result, struct error *err);

/* As revision_read. One that is read as passed is in the snapshots already. */
bool problem_set_read_revision(struct problem_set *set, int64_t id, struct revision **out,
                               bool *is_offered, struct error *err);

struct snapshot *problem_set_take(struct problem_set *set);

/* Takes NULL too. */
void snapshot_release(struct snapshot *snapshot);

const struct library *snapshot_library(const struct snapshot *snapshot);

struct provenance {
    enum origin origin;
    int64_t revision; /* 0 if built in */
};

/* Where the library's problem of that id came from. */
struct provenance snapshot_provenance(const struct snapshot *snapshot, const char *id);
