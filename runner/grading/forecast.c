#include "runner/grading/forecast.h"

#include "runner/grading/stand_in.h"
#include "runner/model/trend.h"

/* Several times what the guest's runtime spends on one copy to the host. */
#define SECONDS_TO_ASK 50e-6

/* The model has no host, so host code that could have seen data pays for its processor time, beyond
 * an allowance for the asking. Unless it reads the data itself back, only whole milliseconds count:
 * reading a sum back and launching again stays deterministic. */
static double host_us(const struct round *round)
{
    const struct call_outcome *outcome = &round->outcome;
    double seconds = fmax(outcome->host_seconds - outcome->reveals * SECONDS_TO_ASK, 0);

    if (round->insights.forecast.reads_data_back)
        return 1e6 * seconds * case_growth(round->test_case, round->target);
    return outcome->reveals > 0 ? 1e3 * floor(seconds * 1e3) : 0;
}

void forecast_keep(struct grading *grading, size_t index, const struct round *round)
{
    grading->forecasts[index] = xcalloc(1, sizeof **grading->forecasts);
    grading->forecasts[index]->forecast = round->insights.forecast;
    grading->forecasts[index]->host_us = host_us(round);
}

/* With nothing read back, the host code asks for just the same on a GPU. */
static bool is_refused_by_a_gpu(const struct call_outcome *outcome, const struct fault *fault)
{
    return outcome->reveals == 0 &&
           (fault->kind == FAULT_LAUNCH || fault->kind == FAULT_OUT_OF_BOUNDS);
}

/* Starts the submission afresh, and runs the largest open case that is well below the size, since
 * the model takes a trend from it. That case has passed, so nothing is made of a failure now. */
static bool restart_with_trend(struct grading *grading, const struct problem_case *size,
                               struct fault *fault)
{
    const struct problem *problem = grading->problem;
    struct round round = {0};
    struct fault ignored = {0};

    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *one = &problem->cases[i];

        if (grading->steps[i] > 0 && !one->hidden &&
            (double)case_elements(one) <= TREND_EARLIER_SHARE * (double)case_elements(size) &&
            (!round.test_case || case_elements(one) >= case_elements(round.test_case)))
            round.test_case = one;
    }
    return grading_restart(grading, fault) &&
           (!round.test_case || round_run(grading, &round, &ignored) ||
            grading_restart(grading, fault));
}

/* The executor has the work of the last ranked call since it was started. */
static bool repeat_round(struct grading *grading, const struct problem_case *size,
                         const struct problem_case *target, struct fault *fault)
{
    struct round round = {.test_case = size, .target = target};

    if (!restart_with_trend(grading, size, fault))
        return false;
    return round_run(grading, &round, fault) || round_finish(grading, &round, fault);
}

/* NULL if the host code cannot be followed. It lasts until the submission's next call. */
static const struct forecast *follow_host_code(struct grading *grading,
                                               const struct problem_case *target,
                                               struct call_outcome *outcome, struct fault *fault)
{
    grading->has_planned = true;
    return instance_plan(grading->processes->instances[SIDE_SUBMISSION], grading->problem, target,
                         CALL_PLANNED, outcome, fault) &&
                   outcome->insights
               ? &outcome->insights->forecast
               : NULL;
}

static void warn_of_stand_in(struct grading *grading, const struct problem_case *stand_in,
                             const struct fault *found)
{
    AUTO_FREE char *sizes = case_sizes_text(grading->problem, stand_in);
    AUTO_FREE char *message =
        xformat("The solution takes another path at the GPU's size, and fails at a size that takes "
                "it too (%s), so a GPU will probably refuse it. %s",
                sizes, found->message);

    result_add_diagnostic(grading->builder.result, "larger_size", SEVERITY_WARNING, found->line,
                          message);
}

/* A failure is ground for a refusal only at a size that the problem's file has. False if the
 * grading ends. */
static bool handle_failure(struct grading *grading, const struct stand_in *stand_in,
                           struct round *round, const struct fault *found, struct fault *fault)
{
    if (grading->processes->suspect || found->kind == FAULT_JUDGE ||
        fault_is_beyond_the_emulator(found))
        return grading_restart(grading, fault);

    if (!stand_in->own_case) {
        warn_of_stand_in(grading, &stand_in->size, found);
        return grading_restart(grading, fault);
    }

    *fault = *found;
    round_finish(grading, round, fault);
    grading->failed_case = stand_in->own_case;
    return false;
}

/* Replaces a forecast that is inferred, if another size shows the work that it lacks. */
static bool try_stand_in(struct grading *grading, const struct problem_case *size,
                         const struct problem_case *target, struct kept_forecast *kept,
                         struct fault *fault)
{
    struct stand_in stand_in;
    struct call_outcome outcome;
    struct fault found = {0};

    if (!stand_in_find(grading, size, target, &kept->forecast.reach, &stand_in))
        return true;
    if (!restart_with_trend(grading, &stand_in.size, fault))
        return false;

    /* Work that is run at the GPU's size is modelled as it is, with no plan. */
    struct round round = {.test_case = &stand_in.size,
                          .step_limit = stand_in.step_limit,
                          .target = stand_in.own_case ? &stand_in.size : target};

    progress_report(grading->listener, "timing", stand_in.size.name, 0, 1);
    if (!round_run(grading, &round, &found))
        return handle_failure(grading, &stand_in, &round, &found, fault);

    builder_add_case(&grading->builder, &stand_in.size, round.outcome.wall_seconds, &found,
                     &round.mismatch);
    if (stand_in.own_case) {
        grading->steps[target - grading->problem->cases] = round.steps;
        *kept = (struct kept_forecast){round.insights.forecast, host_us(&round)};
        return true;
    }

    const struct forecast *forecast = follow_host_code(grading, target, &outcome, &found);
    if (forecast && !forecast->is_doubtful)
        *kept = (struct kept_forecast){*forecast, host_us(&round)};
    return true;
}

static bool plan(struct grading *grading, const struct problem_case *size,
                 struct kept_forecast *kept, struct fault *fault)
{
    const struct problem *problem = grading->problem;
    const struct problem_case *target = spec_modelled_size(problem, size);
    struct call_outcome outcome;
    struct fault found = {0};

    if (target == size)
        return true;
    if ((grading->last_ranked != size || grading->has_planned) &&
        !repeat_round(grading, size, target, fault))
        return false;

    const struct forecast *forecast = follow_host_code(grading, target, &outcome, &found);
    if (forecast) {
        kept->forecast = *forecast;
        return !forecast->is_doubtful || try_stand_in(grading, size, target, kept, fault);
    }
    if (!is_refused_by_a_gpu(&outcome, &found))
        return true;

    AUTO_FREE char *sizes = case_sizes_text(problem, target);
    *fault = found;
    grading->failed_case = target;
    grading->context = xformat("At the GPU's ranked size (%s)", sizes);
    builder_add_case(&grading->builder, target, outcome.wall_seconds, fault, &(struct mismatch){0});
    return false;
}

static void add_report(struct grading *grading, struct kept_forecast *kept)
{
    struct forecast *forecast = &kept->forecast;
    double us = forecast->us + kept->host_us;

    for (uint32_t i = 0; i < forecast->row_count; i++)
        forecast->rows[i].share = forecast->rows[i].us / us;
    builder_set_launches(&grading->builder, forecast->rows, forecast->row_count);
    diagnostics_add_hints(grading->builder.result, forecast, &grading->problem->signature);
}

bool grading_forecast(struct grading *grading, struct fault *fault)
{
    const struct problem *problem = grading->problem;

    for (size_t i = problem->case_count; i-- > 0;) {
        if (grading->forecasts[i] &&
            !plan(grading, &problem->cases[i], grading->forecasts[i], fault))
            return false;
    }

    /* The host code has been told of work that was never done. */
    return !grading->has_planned || !grading_has_hidden_cases(grading) ||
           grading_restart(grading, fault);
}

void forecast_finish(struct grading *grading, bool is_accepted)
{
    const struct problem *problem = grading->problem;
    struct kept_forecast *last = NULL;

    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *size = &problem->cases[i];

        if (!grading->forecasts[i] || (!is_accepted && spec_modelled_size(problem, size) != size))
            continue;
        last = grading->forecasts[i];
        builder_add_estimate(&grading->builder, size, spec_modelled_size(problem, size),
                             last->forecast.us + last->host_us);
    }
    if (last && is_accepted)
        add_report(grading, last);

    for (size_t i = 0; i < problem->case_count; i++)
        free(grading->forecasts[i]);
}
