/* Turns what the compiler and the emulator say into a result's diagnostics. */
#pragma once

#include "runner/compile/compile.h"
#include "runner/core/result.h"

/* The compiler's errors and warnings, and a hint for each kernel that spills registers. */
void diagnostics_add_compiled(struct result *result, const struct executable *executable);

/* The emulator's warnings, and its suspicions if the call failed. */
void diagnostics_add_notes(struct result *result, const struct insights *insights,
                           bool call_failed);

/* Those of the model's hints that suit the signature. They go before other hints. */
void diagnostics_add_hints(struct result *result, const struct forecast *forecast,
                           const struct signature *signature);
