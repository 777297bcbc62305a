/* Sums what each instruction of a launch has counted by source line. */
#pragma once

#include "runner/core/insights.h"
#include "runner/emulator/records/traffic.h"

/* Starts as {0}. The lines are in order; line 0 stands for all code whose line is unknown. */
struct profile {
    struct line_profile *lines;
    size_t count;
};

void profile_add_launch(struct profile *profile, const struct program *program,
                        const struct site *sites);
void profile_list_lines(const struct profile *profile, struct insights *out);

/* Leaves the profile empty. */
void profile_clear(struct profile *profile);
