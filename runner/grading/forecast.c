#include "runner/grading/forecast.h"

/* Several times what the guest's runtime spends on one copy to the host. */
#define SECONDS_TO_ASK 50e-6

/* Host code that only launches needs milliseconds. */
#define PLAN_SECONDS 2.0

/* The model has no host, so host code that could have seen data pays for its processor time. Only
 * whole milliseconds count, beyond an allowance for the asking: reading a sum back and launching
 * again stays deterministic. */
static double host_us(const struct call_outcome *outcome)
{
    double seconds = fmax(outcome->host_seconds - outcome->reveals * SECONDS_TO_ASK, 0);

    return outcome->reveals > 0 ? 1e3 * floor(seconds * 1e3) : 0;
}

void forecast_keep(struct match *match, size_t index, const struct round *round)
{
    const struct problem_case *target = spec_modelled_size(match->problem, round->of);

    match->forecasts[index] = xcalloc(1, sizeof **match->forecasts);
    match->forecasts[index]->forecast = round->insights.forecast;
    match->forecasts[index]->host_us = host_us(&round->outcome) * case_growth(round->of, target);
}

/* With nothing read back, the host code asks for just the same on a GPU. */
static bool is_refused_by_a_gpu(const struct call_outcome *outcome, const struct fault *fault)
{
    return outcome->reveals == 0 &&
           (fault->kind == FAULT_LAUNCH || fault->kind == FAULT_OUT_OF_BOUNDS);
}

/* The executor has the work of the last ranked call since it was started. */
static bool repeat_round(struct match *match, const struct problem_case *size, struct fault *fault)
{
    struct round round = {.of = size};

    if (match->has_planned && !match_restart(match, fault))
        return false;
    return round_play(match, &round, fault) || round_finish(match, &round, fault);
}

static bool plan(struct match *match, const struct problem_case *size, struct forecast *forecast,
                 struct fault *fault)
{
    const struct problem *problem = match->problem;
    const struct problem_case *target = spec_modelled_size(problem, size);
    struct call_outcome outcome;
    struct fault found = {0};

    if (target == size)
        return true;
    if ((match->last_ranked != size || match->has_planned) && !repeat_round(match, size, fault))
        return false;

    match->has_planned = true;
    if (instance_plan(match->crew->instances[SIDE_SUBMISSION], problem, target, PLAN_SECONDS,
                      &outcome, &found) &&
        outcome.insights)
        *forecast = outcome.insights->forecast;
    if (!is_refused_by_a_gpu(&outcome, &found))
        return true;

    AUTO_FREE char *sizes = case_sizes_text(problem, target);
    *fault = found;
    match->failed_case = target;
    match->context = xformat("At the GPU's ranked size (%s)", sizes);
    result_add_case(&match->result, problem, target, outcome.wall_seconds, fault,
                    &(struct mismatch){0});
    return false;
}

static void add_to_result(struct match *match, const struct problem_case *size, bool is_last)
{
    struct kept_forecast *kept = match->forecasts[size - match->problem->cases];
    struct forecast *forecast = &kept->forecast;
    double us = forecast->us + kept->host_us;

    result_add_estimate(&match->result, match->problem, size,
                        spec_modelled_size(match->problem, size), us);
    if (!is_last)
        return;

    for (uint32_t i = 0; i < forecast->row_count; i++)
        forecast->rows[i].share = forecast->rows[i].us / us;
    result_set_launches(&match->result, forecast->rows, forecast->row_count);
    diagnostics_add_hints(match->result.diagnostics, forecast, &match->problem->signature);
}

bool match_forecast(struct match *match, struct fault *fault)
{
    const struct problem *problem = match->problem;
    size_t last = 0;

    for (size_t i = problem->case_count; i-- > 0;) {
        last = match->forecasts[i] && i > last ? i : last;
        if (match->forecasts[i] &&
            !plan(match, &problem->cases[i], &match->forecasts[i]->forecast, fault))
            return false;
    }
    for (size_t i = 0; i < problem->case_count; i++) {
        if (match->forecasts[i])
            add_to_result(match, &problem->cases[i], i == last);
    }

    /* The host code has been told of work that was never done. */
    return !match->has_planned || !match_has_hidden_cases(match) || match_restart(match, fault);
}
