/* The baselines that speed tiers are relative to: par's score or the reference's, on each device
 * and model. The reference is measured once for each version of a problem, because measuring it
 * again would move grades by its noise. */
#pragma once

#include "runner/core/result.h"
#include "runner/problem/problem.h"
#include "server/store/store.h"

enum baseline {
    BASELINE_PAR,
    BASELINE_REFERENCE,
};

/* As the API and the column relative_to spell them, and then NULL. */
extern const char *const baseline_names[];

/* For a row of assignment_problems, as `p`, and the row named by `graded`, which has a device, a
 * model and a problem_version: the score that the tiers are relative to. Each version has its own,
 * as its ranked size may differ. */
#define SQL_SCORE_IN(table, graded)                                    \
    "(SELECT score FROM " table " AS y WHERE y.problem = p.problem"    \
    " AND y.device = " graded ".device AND y.model = " graded ".model" \
    " AND " graded ".problem_version IN (y.problem_version, ''))"
#define SQL_PAR(graded) SQL_SCORE_IN("pars", graded)
#define SQL_REFERENCE(graded) SQL_SCORE_IN("reference_scores", graded)
#define SQL_BASELINE_OF(graded) \
    "iif(relative_to = 'par', " SQL_PAR(graded) ", " SQL_REFERENCE(graded) ")"
#define SQL_BASELINE SQL_BASELINE_OF("s")

struct missing_baseline {
    const char *problem;
    enum baseline relative_to;
};

/* Those that tiers need, and that this device has not scored with its present model; the caller's
 * to free. `versions` is from library_versions. */
bool baselines_missing(struct store *store, const char *device, const char *versions,
                       struct missing_baseline **out, size_t *count, struct error *err);

/* The par's score, the caller's to free; NULL unless the par, as it and its problem are now, has
 * been graded on that device and model. */
bool par_read(struct store *store, const struct problem *problem, const char *device,
              const char *model, struct score **out, struct error *err);

/* `result` must have a score. */
bool par_write(struct store *store, const struct problem *problem, const struct result *result,
               struct error *err);

/* Stores the reference's score, from a result that has one. */
bool reference_write(struct store *store, const struct problem *problem,
                     const struct result *result, struct error *err);

/* An ERROR_INPUT if the rejudge would move a submission that has a baseline to a model under which
 * it has none yet, and so take away its points for speed. */
bool baselines_check_rejudge(struct store *store, int64_t rejudge_id, const char *versions,
                             struct error *err);
