/* Inside the referee's process: making forgeries. */
#pragma once

#include "base/text.h"
#include "runner/referee/buffers.h"

/* Each output of the last two rounds. Starts as {0}. */
struct forge {
    struct text filled[PARAMETER_LIMIT];
    struct text answer[PARAMETER_LIMIT];
    struct text earlier_answer[PARAMETER_LIMIT];
};

void forge_free(struct forge *forge);

/* As referee_remember and referee_forge. */
bool forge_remember(struct forge *forge, const struct buffers *buffers,
                    const struct problem_case *test_case, struct error *err);
bool forge_place(const struct forge *forge, const struct buffers *buffers,
                 const struct problem_case *test_case, const struct forgery *forgery, bool *differs,
                 struct error *err);
