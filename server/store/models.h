/* The emulator's timing models. A score belongs to a device and a model, and is compared only with
 * others of both. A GPU's model is "". A score of any model but this build's is outdated: it stands
 * until a rejudge replaces it. */
#pragma once

#include "runner/core/device.h"
#include "runner/problem/library.h"
#include "server/store/store.h"

/* For `model IN` and `model NOT IN`. */
#define SQL_CURRENT_MODELS "('', '" EMULATOR_MODEL "')"

/* The model of the scores that a device of that name gives now. */
const char *model_current(const char *device);

/* False for "". */
bool model_is_outdated(const char *model);

/* Whether a submission has an outdated score, at that problem or at any of the library's. */
bool outdated_at_problem(struct store *store, const char *problem, bool *out, struct error *err);
bool outdated_in_library(struct store *store, const struct library *library, bool *out,
                         struct error *err);

/* How many outdated scores one problem has of one model. */
struct outdated_count {
    const char *model;
    const char *problem;
    int submissions;
};

/* For the library's problems, in order of model, as one block (see into_rows). */
bool outdated_read(struct store *store, const struct library *library, struct outdated_count **out,
                   size_t *count, struct error *err);
