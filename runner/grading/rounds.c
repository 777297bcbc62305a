#include "runner/grading/rounds.h"

#include "base/clock.h"
#include "runner/grading/blame.h"
#include "runner/grading/forecast.h"
#include "runner/grading/variations.h"

bool grading_has_hidden_cases(const struct grading *grading)
{
    const struct problem *problem = grading->problem;

    for (size_t i = 0; i < problem->case_count; i++) {
        if (problem->cases[i].hidden)
            return true;
    }
    return false;
}

static void describe_failure(struct grading *grading, const struct problem_case *test_case,
                             struct fault *fault)
{
    AUTO_FREE char *sizes = case_sizes_text(grading->problem, test_case);
    AUTO_FREE char *bracketed = *sizes ? xformat(" (%s)", sizes) : xstrdup("");

    grading->failed_case = test_case;
    if (!test_case->ranked) {
        grading->context = string_starts_with(test_case->name, "case ")
                               ? xformat("In %s%s", test_case->name, bracketed)
                               : xformat("In the case \"%s\"%s", test_case->name, bracketed);
    } else if (fault->kind == FAULT_TIME) {
        fault_set(
            fault, FAULT_TIME, fault->line,
            "The solution is correct on every %scase, but too slow to rank: a call at the ranked "
            "size%s overran the limit of %g s. Spread the work over more threads, and look for "
            "work that every thread repeats.",
            grading_has_hidden_cases(grading) ? "open " : "", bracketed,
            grading->problem->time_limit);
    } else {
        grading->context = xformat("At the ranked size%s", bracketed);
    }
}

/* All else that the submission says or does could carry the case's inputs. */
static void record_hidden(struct grading *grading, struct fault *fault)
{
    if (fault->kind != FAULT_NONE && fault->kind != FAULT_JUDGE)
        fault_set(fault, fault->kind, 0,
                  "It fails a hidden case, of which only the verdict is shown. Look in the "
                  "statement for sizes and values that the open cases do not try.");
    builder_add_hidden_case(&grading->builder, fault);
}

bool round_run(struct grading *grading, struct round *round, struct fault *fault)
{
    const struct problem *problem = grading->problem;
    struct instance **instances = grading->processes->instances;
    struct emulation *reference = instance_emulation(instances[SIDE_REFERENCE]);
    struct emulation *submission = instance_emulation(instances[SIDE_SUBMISSION]);

    *reference = (struct emulation){round->step_limit};
    *submission = (struct emulation){round->step_limit, round->variation, round->target};

    round->was_called =
        reference_answer(&grading->reference, round->test_case, round->is_first, fault);
    bool passed = round->was_called &&
                  instance_call(instances[SIDE_SUBMISSION], problem, round->test_case,
                                problem->time_limit, &round->outcome, fault) &&
                  reference_judge(&grading->reference, round->test_case, &round->mismatch,
                                  &grading->throttled, fault);

    if (round->target)
        grading->last_ranked = round->test_case;
    round->has_insights = round->outcome.insights != NULL;
    if (round->has_insights)
        round->insights = *round->outcome.insights;

    round->steps = 1 + (double)submission->steps + (double)reference->steps;
    *reference = *submission = (struct emulation){0};
    return passed;
}

static void record(struct grading *grading, struct round *round, struct fault *fault)
{
    bool failed = fault->kind != FAULT_NONE;

    builder_add_warning(&grading->builder, &round->outcome.warning);
    if (failed)
        blame_round(grading, round, fault);
    else
        instance_find_note_lines(grading->processes->instances[SIDE_SUBMISSION], &round->insights,
                                 false);

    if (round->has_insights)
        builder_add_insights(&grading->builder, round->test_case, &round->insights, failed);
    if (failed)
        describe_failure(grading, round->test_case, fault);
    if (failed || !round->test_case->ranked)
        builder_add_case(&grading->builder, round->test_case, round->outcome.wall_seconds, fault,
                         &round->mismatch);
}

bool round_finish(struct grading *grading, struct round *round, struct fault *fault)
{
    bool is_hidden = round->test_case->hidden && !grading->reference.for_author;
    bool passed = fault->kind == FAULT_NONE;

    if (!round->was_called)
        return false;
    if (!is_hidden && (round->is_first || !passed))
        builder_add_printed(&grading->builder,
                            instance_printed(grading->processes->instances[SIDE_SUBMISSION]),
                            !passed);

    /* If the judge fails here, the submission may be gone. */
    if (passed && !variations_try(grading, round, fault) && !round->situation)
        return false;

    if (is_hidden)
        record_hidden(grading, fault);
    else
        record(grading, round, fault);
    return fault->kind == FAULT_NONE;
}

static bool run_and_record(struct grading *grading, struct round *round, struct fault *fault)
{
    round_run(grading, round, fault);
    return round_finish(grading, round, fault);
}

static bool time_on_gpu(struct grading *grading, size_t index, struct fault *fault)
{
    const struct problem_case *size = &grading->problem->cases[index];
    struct timed_round rounds[MOST_ROUNDS];
    double last_chance = clock_seconds() + 3 * grading->problem->time_limit;
    double cheapest = INFINITY;
    struct timing timing;

    for (size_t count = 0;;) {
        double started = clock_seconds();
        struct round round = {.test_case = size};

        if (!run_and_record(grading, &round, fault))
            return false;

        struct call_outcome outcome = round.outcome;
        rounds[count++] = (struct timed_round){
            .device_us = outcome.measured.value,
            .events_us = outcome.measured.events_us,
            .clock_us = outcome.clock_seconds * 1e6,
            .call_us = outcome.wall_seconds * 1e6,
            .throttled = grading->throttled,
        };
        timing = timing_summarize(rounds, count);
        grading->last_timed = (struct timed_size){size, timing.median_us, outcome.wall_seconds};

        /* Each round counts as the cheapest, without its untimed host code. Otherwise a solution
         * could dawdle its way to fewer checks at no cost to its score. */
        double now = clock_seconds();
        cheapest = fmin(cheapest, now - started - (outcome.wall_seconds - outcome.clock_seconds));

        /* A solution that never frees is not run until it has no memory left. */
        bool must_end = outcome.heap_running_out || now > last_chance;
        if (!timing_wants_more(&timing, must_end ? INFINITY : cheapest * (double)count))
            break;
    }

    timing.below_floor = timing.median_us < timing_floor_us(grading->device, size->bytes);
    builder_add_timing(&grading->builder, size, &grading->device->card, &timing);
    return true;
}

/* On a GPU a ranked size's first round is the warm-up. The emulator's model needs no other. */
static bool run_case(struct grading *grading, size_t index, struct fault *fault)
{
    struct round round = {.test_case = &grading->problem->cases[index], .is_first = true};

    if (round.test_case->ranked && grading->device->kind == DEVICE_CPU)
        round.target = spec_modelled_size(grading->problem, round.test_case);
    if (!run_and_record(grading, &round, fault))
        return false;

    grading->steps[index] = round.steps;
    if (!grading->problem->cases[index].ranked)
        return true;
    if (grading->device->kind == DEVICE_GPU)
        return time_on_gpu(grading, index, fault);

    forecast_keep(grading, index, &round);
    return true;
}

static bool belongs(const struct grading *grading, size_t index, enum case_group group)
{
    const struct problem_case *one = &grading->problem->cases[index];

    return one->runs_on[grading->device->kind] && one->ranked == (group == CASES_RANKED) &&
           one->hidden == (group == CASES_HIDDEN);
}

bool grading_run_cases(struct grading *grading, enum case_group group, struct fault *fault)
{
    const struct problem *problem = grading->problem;
    int total = 0;
    int done = 0;

    for (size_t i = 0; i < problem->case_count; i++)
        total += belongs(grading, i, group);

    for (size_t i = 0; i < problem->case_count; i++) {
        if (!belongs(grading, i, group))
            continue;

        progress_report(grading->listener, group == CASES_RANKED ? "timing" : "testing",
                        group == CASES_HIDDEN ? "a hidden case" : problem->cases[i].name, done++,
                        total);
        if (!run_case(grading, i, fault))
            return false;
    }
    return true;
}
