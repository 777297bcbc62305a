/* The scores that speed tiers are relative to: par's or the reference's, on each device and model.
 * The reference is measured once for each version of a problem: measuring again would move grades
 * by its noise. */
#pragma once

#include "runner/problem/problem.h"
#include "server/store/store.h"

/* For a row of assignment_problems, as `p`, and the row named by `graded`, which has a device, a
 * model and a problem_version: the score that the tiers are relative to. Each version has its own,
 * as its ranked size may differ. */
#define SQL_SCORE_IN(table, graded)                                    \
    "(SELECT score FROM " table " AS y WHERE y.problem = p.problem"    \
    " AND y.device = " graded ".device AND y.model = " graded ".model" \
    " AND " graded ".problem_version IN (y.problem_version, ''))"
#define SQL_PAR(graded) SQL_SCORE_IN("pars", graded)
#define SQL_REFERENCE(graded) SQL_SCORE_IN("reference_scores", graded)
#define SQL_YARDSTICK_OF(graded) \
    "iif(relative_to = 'par', " SQL_PAR(graded) ", " SQL_REFERENCE(graded) ")"
#define SQL_YARDSTICK SQL_YARDSTICK_OF("s")

/* [{"problem", "relative_to"}] for each par and reference that tiers are relative to, and that this
 * device has not scored with its present model. `versions` is from library_versions. */
bool yardsticks_missing(struct store *store, const char *device, const char *versions, cJSON **out,
                        struct error *err);

/* The reference's, from a result with a score. */
bool yardstick_write(struct store *store, const struct problem *problem, const cJSON *result,
                     struct error *err);

/* An ERROR_INPUT if the rejudge would move a submission that has a yardstick to a model under which
 * it has none yet, and so take away its points for speed. */
bool yardsticks_check_rejudge(struct store *store, int64_t rejudge_id, const char *versions,
                              struct error *err);
