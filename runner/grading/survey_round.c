#include "runner/grading/survey_round.h"

#include "runner/grading/attribution.h"

#include <string.h>

/* Events can keep apart kernels that wait for each other, so the call has a tight limit. */
#define PATIENCE 4
#define LEAST_SECONDS 1.0

/* The names of all tensor cores' multiplications have this in them. */
static bool may_use_tensor_cores(const struct executable *program)
{
    const char *ptx = text_string(&program->ptx);

    return strstr(ptx, "mma.") || strstr(ptx, "mma_async.");
}

static void add_launches(struct grading *grading, const struct call_outcome *outcome)
{
    struct launch_row rows[SURVEY_LIMIT];
    struct timed_call call = {
        .us = grading->last_timed.median_us,
        .bytes = grading->last_timed.size->bytes,
        .flops = grading->last_timed.size->flops,
        .includes_host_time = outcome->reveals > 0,
        .may_use_tensor_cores = may_use_tensor_cores(&grading->programs[SIDE_SUBMISSION]),
    };

    attribution_divide(outcome->survey, &call, &grading->device->card, rows);
    builder_set_launches(&grading->builder, rows, outcome->survey->kernel_count);
}

bool grading_survey(struct grading *grading, struct fault *fault)
{
    const struct problem *problem = grading->problem;
    const struct problem_case *size = grading->last_timed.size;
    double seconds = LEAST_SECONDS + PATIENCE * grading->last_timed.call_seconds;
    struct call_outcome outcome;
    struct fault ignored = {0};

    if (!size)
        return true;

    bool ran = reference_fill(&grading->reference, size, &ignored) &&
               instance_survey(grading->processes->instances[SIDE_SUBMISSION], problem, size,
                               fmin(seconds, problem->time_limit), &outcome, &ignored);
    if (ran && outcome.survey && attribution_accepts(outcome.survey))
        add_launches(grading, &outcome);

    /* A solution that never frees must not lack, in a hidden case, what it took here. */
    bool can_go_on = ran && !outcome.heap_running_out;
    return can_go_on || !grading_has_hidden_cases(grading) || grading_restart(grading, fault);
}
