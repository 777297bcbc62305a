#include "runner/grading/match.h"

#include "runner/grading/forecast.h"
#include "runner/grading/larger.h"
#include "runner/grading/survey_round.h"

/* The crew opens the device while nvcc runs. */
static bool compile_both(struct match *match, const struct job *job, struct fault *fault)
{
    struct executable *programs = match->programs;
    const struct problem *problem = job->problem;
    struct compiler *compiler = match->crew->compiler;
    struct error err;

    if (!compiler_prepare(compiler, &err))
        return fail_fault(fault, FAULT_JUDGE, "The judge %s", err.message);

    struct build *submission = compile_start(compiler, job->source, &problem->signature, NULL);
    struct build *reference =
        compile_start(compiler, problem->reference, &problem->signature, &problem->routines);
    crew_warm_up(match->crew, problem);

    bool compiled = compile_finish(&submission, &programs[SIDE_SUBMISSION], fault);
    builder_add_compiled(&match->builder, &programs[SIDE_SUBMISSION]);
    if (!compiled) {
        compile_abandon(&reference);
        return false;
    }
    return compile_finish(&reference, &programs[SIDE_REFERENCE], fault) ||
           fail_reference(&match->reference, NULL, ROUTINE_SOLVE, fault);
}

static bool load_both(struct match *match, struct fault *fault)
{
    const struct executable *programs = match->programs;
    const struct problem *problem = match->problem;
    struct instance *reference = match->crew->instances[SIDE_REFERENCE];
    struct instance *submission = match->crew->instances[SIDE_SUBMISSION];

    if (!instance_is_loaded(reference) &&
        !instance_load(reference, &programs[SIDE_REFERENCE], REFERENCE_SECONDS, fault))
        return fail_reference(&match->reference, NULL, ROUTINE_SOLVE, fault);

    bool loaded = instance_load(submission, &programs[SIDE_SUBMISSION], problem->time_limit, fault);
    builder_add_printed(&match->builder, instance_printed(submission), !loaded);
    if (!loaded && fault->kind != FAULT_JUDGE)
        match->context = xstrdup("Before solve was called");
    return loaded;
}

bool match_restart(struct match *match, struct fault *fault)
{
    struct crew *crew = match->crew;

    *fault = (struct fault){0};
    if (crew->suspect && !crew_replace(crew, SIDE_REFERENCE, fault))
        return false;

    crew->suspect = false;
    match->last_ranked = NULL;
    match->has_planned = false;
    return crew_replace(crew, SIDE_SUBMISSION, fault) && load_both(match, fault);
}

static bool play(struct match *match, const struct job *job, struct fault *fault)
{
    bool tries_larger =
        match->device->kind == DEVICE_CPU && !job->wants_check && !job->skips_larger;

    builder_enter_stage(&match->builder, GRADING_COMPILE);
    match_report(match, "compiling", "", 0, 0);
    if (!compile_both(match, job, fault))
        return false;

    builder_enter_stage(&match->builder, GRADING_WAIT);
    if (!turn_try(&match->crew->turn))
        match_report(match, "waiting", "", 0, 0);
    if (!crew_take_turn(match->crew, fault))
        return false;

    builder_enter_stage(&match->builder, GRADING_LOAD);
    match->crew->needs_queues =
        match->device->kind == DEVICE_GPU && match->programs[SIDE_SUBMISSION].may_create_streams;
    if (!crew_seat(match->crew, job->problem, tries_larger ? larger_buffer_bytes(job->problem) : 0,
                   fault) ||
        !load_both(match, fault))
        return false;

    builder_enter_stage(&match->builder, GRADING_TEST);
    if (!match_test(match, fault))
        return false;

    builder_enter_stage(&match->builder, GRADING_TIME);
    if (!match_time(match, fault) || !match_survey(match, fault))
        return false;

    if (tries_larger) {
        builder_enter_stage(&match->builder, GRADING_LARGER);
        if (!match_test_larger(match, fault))
            return false;
    }

    if (match->device->kind == DEVICE_CPU) {
        builder_enter_stage(&match->builder, GRADING_MODEL);
        if (!match_forecast(match, fault))
            return false;
    }

    /* Not timed, since a guest could spell out what it saw in how long it takes. */
    builder_end_stage(&match->builder);
    return match_test_hidden(match, fault);
}

static struct match_outcome run_once(struct crew *crew, const struct job *job,
                                     struct progress_listener listener)
{
    struct match match = {job->problem,
                          &crew->compiler->device,
                          listener,
                          crew,
                          {crew, job->problem, job->wants_check}};
    struct fault fault = {0};

    match.steps = xcalloc(job->problem->case_count, sizeof *match.steps);
    match.forecasts = xcalloc(job->problem->case_count, sizeof *match.forecasts);
    match.builder = builder_begin(job, crew->compiler);
    if (!play(&match, job, &fault))
        crew->suspect |= crew->has_turn && fault.kind == FAULT_JUDGE;

    for (int side = 0; side < SIDE_COUNT; side++)
        executable_free(&match.programs[side]);
    forecast_finish(&match, fault.kind == FAULT_NONE);
    free(match.forecasts);
    free(match.steps);

    AUTO_FREE char *context = match.context;
    struct result *result = builder_finish(&match.builder, match.device, &fault, context);
    return (struct match_outcome){result, fault.kind, match.failed_case, match.words};
}

/* A reference that has served other gradings may have worn out, by leaking events for one. */
struct match_outcome match_run(struct crew *crew, const struct job *job,
                               struct progress_listener listener)
{
    const struct instance *reference = crew->instances[SIDE_REFERENCE];
    bool was_used = reference && instance_is_loaded(reference);
    struct match_outcome outcome = run_once(crew, job, listener);

    if (!was_used || !crew->suspect)
        return outcome;

    result_free(outcome.result);
    crew_clear(crew);
    return run_once(crew, job, listener);
}
