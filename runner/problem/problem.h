/* A problem: its YAML and its reference kernel, read and checked. docs/problems.md has the format.
 * A loaded problem never changes, so threads may share it. */
#pragma once

#include "base/json.h"
#include "runner/core/device.h"
#include "runner/core/sizes.h"

struct problem;

/* Reads and validates one problem. On failure, err names the file, the line and the fix. */
bool problem_load(const char *path, struct problem **out, struct error *err);

/* The same from text, for a problem with no par and no samples. */
bool problem_parse(const char *id, const char *yaml, const char *reference, struct problem **out,
                   struct error *err);

void problem_free(struct problem *problem);

const char *problem_id(const struct problem *problem);
const char *problem_title(const struct problem *problem);
const char *problem_reference(const struct problem *problem); /* never for students' eyes */
const char *problem_par(const struct problem *problem); /* a tuned solution, as secret; or NULL */

/* The id of a problem that is easily taken for this one; or NULL. */
const char *problem_sibling(const struct problem *problem);

/* Whether a server should show it only through an assignment. */
bool problem_is_draft(const struct problem *problem);

/* Changes with whatever can change a verdict or a score. */
const char *problem_version(const struct problem *problem);

/* Fails, naming the size and its range, unless a job may have these as its `run`. */
bool problem_check_run(const struct problem *problem, enum device_kind kind,
                       const struct sizes *sizes, struct error *err);

/* All that grading needs as self-contained JSON, for another process, and back. */
cJSON *problem_pack(const struct problem *problem);
cJSON *problem_pack_whole(const struct problem *problem); /* with "par" and "samples" too */
bool problem_unpack(const cJSON *packed, struct problem **out, struct error *err);
