/* The server's problems, which change while it runs. Readers take a snapshot, which never changes
 * and lasts until its last holder releases it.
 *
 * A pushed problem hides a folder's of the same id, and that hides a built-in one. Pushed and
 * folders' problems both come from the store, where a revision gets into force by its check. */
#pragma once

#include "runner/problem/library.h"
#include "server/log.h"
#include "server/store/store.h"

/* What the result of a check calls the reference. */
#define CHECKED_FILE_NAME "reference.cu"

struct shelf;
struct snapshot;

/* The first snapshot comes with the first shelf_refresh. */
bool shelf_create(struct store *store, struct shelf **out, struct error *err);

/* Once every snapshot has been released. */
void shelf_free(struct shelf *shelf);

bool shelf_is_built_in(const struct shelf *shelf, const char *id);

/* Makes a new snapshot from the store, for those who take one from now on. */
bool shelf_refresh(struct shelf *shelf, struct error *err);

/* Stores the result of a revision's check, and offers the revision if it has passed. */
bool shelf_finish_check(struct shelf *shelf, int64_t revision, const cJSON *result,
                        struct error *err);

/* As revision_read, with "offered". One that is read as passed is in the snapshots already. */
bool shelf_read_revision(struct shelf *shelf, int64_t id, cJSON **out, struct error *err);

struct snapshot *shelf_take(struct shelf *shelf);

/* Takes NULL too. */
void snapshot_release(struct snapshot *snapshot);

const struct library *snapshot_library(const struct snapshot *snapshot);

struct provenance {
    const char *origin; /* ORIGIN_PUSH, ORIGIN_FOLDER or "built-in" */
    int64_t revision;   /* 0 if built in */
};

/* Where the library's problem of that id came from. */
struct provenance snapshot_provenance(const struct snapshot *snapshot, const char *id);
