/* A result's list of diagnostics. Each function adds to a JSON array, and adds nothing twice. */
#pragma once

#include "base/json.h"
#include "runner/compile/compile.h"
#include "runner/core/insights.h"

/* `severity` is "error", "warning" or "hint". Returns the new one, or NULL if the list has one of
 * this kind and severity on this line, or is full. */
cJSON *diagnostics_add(cJSON *list, const char *kind, const char *severity, uint32_t line,
                       const char *message);

/* The compiler's errors and warnings, and a hint for each kernel that spills registers. */
void diagnostics_add_compiled(cJSON *list, const struct executable *executable);

/* The emulator's warnings, and its suspicions if the call failed. */
void diagnostics_add_notes(cJSON *list, const struct insights *insights, bool call_failed);

/* Those of the model's hints that suit the signature. They go before other hints. */
void diagnostics_add_hints(cJSON *list, const struct forecast *forecast,
                           const struct signature *signature);
