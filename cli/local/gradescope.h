/* The results.json of a Gradescope autograder. A solution earns all its points or none, because
 * grading stops at the first case that fails. */
#pragma once

#include "cli/command/invocation.h"
#include "runner/core/result.h"

struct gradescope {
    const char *path; /* NULL if none was asked for; the calls below then do nothing */
    double points;
    double started;
};

/* Reads --gradescope and --points. Writes a first file, which says that grading did not finish, so
 * that a judge which is killed leaves neither no results nor another run's. */
bool gradescope_begin(const struct invocation *invocation, struct gradescope *out,
                      struct error *err);

bool gradescope_write(const struct gradescope *gradescope, const struct result *result,
                      const char *file_name, const char *source, struct error *err);

enum blame {
    BLAME_SUBMISSION,
    BLAME_JUDGE, /* or its set-up: the file says that its zero is not a mark */
};

/* For when there is no result. Always false, with `err` as it was; a failure to write is a warning.
 */
bool gradescope_fail(const struct gradescope *gradescope, enum blame blame, struct error *err);
