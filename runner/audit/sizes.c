/* Looks for sizes that never leave a block partly empty. */
#include "runner/audit/parts.h"

/* Tiles and blocks are multiples of this, as a rule. */
#define ROUND_SIZE 16

static bool sets_a_shape(const struct problem *problem, size_t scalar)
{
    struct problem_case one = *spec_first_ranked(problem, DEVICE_CPU);
    double bytes[2] = {0};
    struct error ignored;

    spec_buffer_bytes(problem, &one, &bytes[0], &ignored);
    one.arguments[scalar].scalar *= 2;
    spec_buffer_bytes(problem, &one, &bytes[1], &ignored);
    return bytes[0] != bytes[1];
}

static bool is_ever_ragged(const struct problem *problem, size_t scalar)
{
    for (size_t i = 0; i < problem->case_count; i++) {
        if (fmod(problem->cases[i].arguments[scalar].scalar, ROUND_SIZE) != 0)
            return true;
    }
    return false;
}

void audit_sizes(struct audit *audit)
{
    const struct problem *problem = audit->problem;

    for (size_t i = 0; i < problem->signature.count; i++) {
        const struct parameter *parameter = &problem->signature.parameters[i];

        if (!parameter->is_pointer && sets_a_shape(problem, i) && !is_ever_ragged(problem, i))
            audit_find(audit, "ragged", SEVERITY_WARNING,
                       "No case has a ragged size: %s is always a multiple of %d, so a kernel that "
                       "forgets its bounds check or its last part of a block can pass. Add a case "
                       "such as %s: 257.",
                       parameter->name, ROUND_SIZE, parameter->name);
    }
}
