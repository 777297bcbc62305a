#include "runner/grading/rounds.h"

#include "base/clock.h"
#include "runner/grading/blame.h"
#include "runner/grading/forecast.h"
#include "runner/grading/variations.h"

#include <stdio.h>

enum stage {
    STAGE_OPEN,
    STAGE_RANKED,
    STAGE_HIDDEN,
};

void match_report(const struct match *match, const char *stage, const char *case_name, int done,
                  int total)
{
    struct progress progress = {.done = done, .total = total};

    snprintf(progress.stage, sizeof progress.stage, "%s", stage);
    snprintf(progress.case_name, sizeof progress.case_name, "%s", case_name);
    if (match->listener.report)
        match->listener.report(match->listener.context, &progress);
}

bool match_has_hidden_cases(const struct match *match)
{
    const struct problem *problem = match->problem;

    for (size_t i = 0; i < problem->case_count; i++) {
        if (problem->cases[i].hidden)
            return true;
    }
    return false;
}

static void describe_failure(struct match *match, const struct problem_case *round,
                             struct fault *fault)
{
    AUTO_FREE char *sizes = case_sizes_text(match->problem, round);
    AUTO_FREE char *bracketed = *sizes ? xformat(" (%s)", sizes) : xstrdup("");

    match->failed_case = round;
    if (!round->ranked) {
        match->context = string_starts_with(round->name, "case ")
                             ? xformat("In %s%s", round->name, bracketed)
                             : xformat("In the case \"%s\"%s", round->name, bracketed);
    } else if (fault->kind == FAULT_TIME) {
        fault_set(
            fault, FAULT_TIME, fault->line,
            "The solution is correct on every %scase, but too slow to rank: a call at the ranked "
            "size%s overran the limit of %g s. Spread the work over more threads, and look for "
            "work that every thread repeats.",
            match_has_hidden_cases(match) ? "open " : "", bracketed, match->problem->time_limit);
    } else {
        match->context = xformat("At the ranked size%s", bracketed);
    }
}

/* All else that the submission says or does could carry the case's inputs. */
static void record_hidden(struct match *match, struct fault *fault)
{
    if (fault->kind != FAULT_NONE && fault->kind != FAULT_JUDGE)
        fault_set(fault, fault->kind, 0,
                  "It fails a hidden case, of which only the verdict is shown. Look in the "
                  "statement for sizes and values that the open cases do not try.");
    builder_add_hidden_case(&match->builder, fault);
}

bool round_play(struct match *match, struct round *round, struct fault *fault)
{
    const struct problem *problem = match->problem;
    struct instance **instances = match->crew->instances;

    for (int side = 0; side < SIDE_COUNT; side++)
        instance_count_steps(instances[side], round->step_limit);
    instance_vary(instances[SIDE_SUBMISSION], round->variation);
    instance_model_at(instances[SIDE_SUBMISSION], round->target);

    round->was_called = reference_answer(&match->reference, round->of, round->is_first, fault);
    bool passed =
        round->was_called &&
        instance_call(instances[SIDE_SUBMISSION], problem, round->of, problem->time_limit,
                      &round->outcome, fault) &&
        reference_judge(&match->reference, round->of, &round->mismatch, &match->throttled, fault);

    instance_model_at(instances[SIDE_SUBMISSION], NULL);
    if (round->target)
        match->last_ranked = round->of;
    round->has_insights = round->outcome.insights != NULL;
    if (round->has_insights)
        round->insights = *round->outcome.insights;

    round->steps = 1;
    for (int side = 0; side < SIDE_COUNT; side++) {
        round->steps += (double)instance_steps(instances[side]);
        instance_count_steps(instances[side], 0);
    }
    return passed;
}

static void record(struct match *match, struct round *round, struct fault *fault)
{
    bool failed = fault->kind != FAULT_NONE;

    builder_add_warning(&match->builder, &round->outcome.warning);
    if (failed)
        blame_round(match, round, fault);
    else
        instance_find_note_lines(match->crew->instances[SIDE_SUBMISSION], &round->insights, false);

    if (round->has_insights)
        builder_add_insights(&match->builder, round->of, &round->insights, failed);
    if (failed)
        describe_failure(match, round->of, fault);
    if (failed || !round->of->ranked)
        builder_add_case(&match->builder, round->of, round->outcome.wall_seconds, fault,
                         &round->mismatch);
}

bool round_finish(struct match *match, struct round *round, struct fault *fault)
{
    bool is_hidden = round->of->hidden && !match->reference.for_author;
    bool passed = fault->kind == FAULT_NONE;

    if (!round->was_called)
        return false;
    if (!is_hidden && (round->is_first || !passed))
        builder_add_printed(&match->builder,
                            instance_printed(match->crew->instances[SIDE_SUBMISSION]), !passed);

    /* If the judge fails here, the submission may be gone. */
    if (passed && !variations_try(match, round, fault) && !round->situation)
        return false;

    if (is_hidden)
        record_hidden(match, fault);
    else
        record(match, round, fault);
    return fault->kind == FAULT_NONE;
}

static bool play_and_record(struct match *match, struct round *round, struct fault *fault)
{
    round_play(match, round, fault);
    return round_finish(match, round, fault);
}

static bool time_on_gpu(struct match *match, size_t index, struct fault *fault)
{
    const struct problem_case *size = &match->problem->cases[index];
    struct timed_round rounds[MOST_ROUNDS];
    double last_chance = clock_seconds() + 3 * match->problem->time_limit;
    double cheapest = INFINITY;
    struct timing timing;

    for (size_t count = 0;;) {
        double started = clock_seconds();
        struct round round = {.of = size};

        if (!play_and_record(match, &round, fault))
            return false;

        struct call_outcome outcome = round.outcome;
        rounds[count++] = (struct timed_round){
            .device_us = outcome.measured.value,
            .events_us = outcome.measured.events_us,
            .clock_us = outcome.clock_seconds * 1e6,
            .call_us = outcome.wall_seconds * 1e6,
            .throttled = match->throttled,
        };
        timing = timing_summarize(rounds, count);
        match->last_timed = (struct timed_size){size, timing.median_us, outcome.wall_seconds};

        /* Each round counts as the cheapest, without its untimed host code. Otherwise a solution
         * could dawdle its way to fewer checks at no cost to its score. */
        double now = clock_seconds();
        cheapest = fmin(cheapest, now - started - (outcome.wall_seconds - outcome.clock_seconds));

        /* A solution that never frees is not run until it has no memory left. */
        bool must_end = outcome.heap_running_out || now > last_chance;
        if (!timing_wants_more(&timing, must_end ? INFINITY : cheapest * (double)count))
            break;
    }

    timing.below_floor = timing.median_us < timing_floor_us(match->device, size->bytes);
    builder_add_timing(&match->builder, size, &match->device->card, &timing);
    return true;
}

/* On a GPU a ranked size's first round is the warm-up. The emulator's model needs no other. */
static bool play_case(struct match *match, size_t index, struct fault *fault)
{
    struct round round = {.of = &match->problem->cases[index], .is_first = true};

    if (round.of->ranked && match->device->kind == DEVICE_CPU)
        round.target = spec_modelled_size(match->problem, round.of);
    if (!play_and_record(match, &round, fault))
        return false;

    match->steps[index] = round.steps;
    if (!match->problem->cases[index].ranked)
        return true;
    if (match->device->kind == DEVICE_GPU)
        return time_on_gpu(match, index, fault);

    forecast_keep(match, index, &round);
    return true;
}

static bool belongs(const struct match *match, size_t index, enum stage stage)
{
    const struct problem_case *one = &match->problem->cases[index];

    return one->runs_on[match->device->kind] && one->ranked == (stage == STAGE_RANKED) &&
           one->hidden == (stage == STAGE_HIDDEN);
}

static bool play_stage(struct match *match, enum stage stage, struct fault *fault)
{
    const struct problem *problem = match->problem;
    int total = 0;
    int done = 0;

    for (size_t i = 0; i < problem->case_count; i++)
        total += belongs(match, i, stage);

    for (size_t i = 0; i < problem->case_count; i++) {
        if (!belongs(match, i, stage))
            continue;

        match_report(match, stage == STAGE_RANKED ? "timing" : "testing",
                     stage == STAGE_HIDDEN ? "a hidden case" : problem->cases[i].name, done++,
                     total);
        if (!play_case(match, i, fault))
            return false;
    }
    return true;
}

bool match_test(struct match *match, struct fault *fault)
{
    return play_stage(match, STAGE_OPEN, fault);
}

bool match_time(struct match *match, struct fault *fault)
{
    return play_stage(match, STAGE_RANKED, fault);
}

bool match_test_hidden(struct match *match, struct fault *fault)
{
    return play_stage(match, STAGE_HIDDEN, fault);
}
