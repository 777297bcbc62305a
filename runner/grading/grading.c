#include "runner/grading/grading.h"

#include "runner/grading/forecast.h"
#include "runner/grading/larger.h"
#include "runner/grading/survey_round.h"

/* The processes open the device while nvcc runs. */
static bool compile_both(struct grading *grading, const struct job *job, struct fault *fault)
{
    struct executable *programs = grading->programs;
    const struct problem *problem = job->problem;
    struct compiler *compiler = grading->processes->compiler;
    struct error err;

    if (!compiler_prepare(compiler, &err))
        return fail_fault(fault, FAULT_JUDGE, "The judge %s", err.message);

    struct build *submission = compile_start(compiler, job->source, &problem->signature, NULL);
    struct build *reference =
        compile_start(compiler, problem->reference, &problem->signature, &problem->routines);
    process_set_warm_up(grading->processes, problem);

    bool compiled = compile_finish(&submission, &programs[SIDE_SUBMISSION], fault);
    builder_add_compiled(&grading->builder, &programs[SIDE_SUBMISSION]);
    if (!compiled) {
        compile_abandon(&reference);
        return false;
    }
    return compile_finish(&reference, &programs[SIDE_REFERENCE], fault) ||
           fail_reference(&grading->reference, NULL, ROUTINE_SOLVE, fault);
}

static bool load_both(struct grading *grading, struct fault *fault)
{
    const struct executable *programs = grading->programs;
    const struct problem *problem = grading->problem;
    struct instance *reference = grading->processes->instances[SIDE_REFERENCE];
    struct instance *submission = grading->processes->instances[SIDE_SUBMISSION];

    if (!instance_is_loaded(reference) &&
        !instance_load(reference, &programs[SIDE_REFERENCE], REFERENCE_SECONDS, fault))
        return fail_reference(&grading->reference, NULL, ROUTINE_SOLVE, fault);

    bool loaded = instance_load(submission, &programs[SIDE_SUBMISSION], problem->time_limit, fault);
    builder_add_printed(&grading->builder, instance_printed(submission), !loaded);
    if (!loaded && fault->kind != FAULT_JUDGE)
        grading->context = xstrdup("Before solve was called");
    return loaded;
}

bool grading_restart(struct grading *grading, struct fault *fault)
{
    struct process_set *processes = grading->processes;

    *fault = (struct fault){0};
    if (processes->suspect && !process_set_replace(processes, SIDE_REFERENCE, fault))
        return false;

    processes->suspect = false;
    grading->last_ranked = NULL;
    grading->has_planned = false;
    return process_set_replace(processes, SIDE_SUBMISSION, fault) && load_both(grading, fault);
}

static bool run_rounds(struct grading *grading, const struct job *job, struct fault *fault)
{
    bool tries_larger =
        grading->device->kind == DEVICE_CPU && !job->wants_check && !job->skips_larger;

    builder_enter_stage(&grading->builder, GRADING_COMPILE);
    progress_report(grading->listener, "compiling", "", 0, 0);
    if (!compile_both(grading, job, fault))
        return false;

    builder_enter_stage(&grading->builder, GRADING_WAIT);
    if (!turn_try(&grading->processes->turn))
        progress_report(grading->listener, "waiting", "", 0, 0);
    if (!process_set_take_turn(grading->processes, fault))
        return false;

    builder_enter_stage(&grading->builder, GRADING_LOAD);
    grading->processes->needs_queues = grading->device->kind == DEVICE_GPU &&
                                       grading->programs[SIDE_SUBMISSION].may_create_streams;
    if (!process_set_prepare(grading->processes, job->problem,
                             tries_larger ? larger_buffer_bytes(job->problem) : 0, fault) ||
        !load_both(grading, fault))
        return false;

    builder_enter_stage(&grading->builder, GRADING_TEST);
    if (!grading_run_cases(grading, CASES_OPEN, fault))
        return false;

    builder_enter_stage(&grading->builder, GRADING_TIME);
    if (!grading_run_cases(grading, CASES_RANKED, fault) || !grading_survey(grading, fault))
        return false;

    bool passed = true;
    if (tries_larger) {
        builder_enter_stage(&grading->builder, GRADING_LARGER);
        passed = grading_test_larger(grading, fault);
    }

    if (passed && grading->device->kind == DEVICE_CPU) {
        builder_enter_stage(&grading->builder, GRADING_MODEL);
        passed = grading_forecast(grading, fault);
    }

    if (tries_larger)
        grading_list_left_out(grading);
    if (!passed)
        return false;

    /* Not timed, since a guest could spell out what it saw in how long it takes. */
    builder_end_stage(&grading->builder);
    return grading_run_cases(grading, CASES_HIDDEN, fault);
}

static struct grading_outcome run_once(struct process_set *processes, const struct job *job,
                                       struct progress_listener listener)
{
    struct grading grading = {job->problem,
                              &processes->compiler->device,
                              listener,
                              processes,
                              {processes, job->problem, job->wants_check}};
    struct fault fault = {0};

    grading.steps = xcalloc(job->problem->case_count, sizeof *grading.steps);
    grading.forecasts = xcalloc(job->problem->case_count, sizeof *grading.forecasts);
    grading.builder = builder_begin(job, processes->compiler);
    if (!run_rounds(&grading, job, &fault))
        processes->suspect |= processes->has_turn && fault.kind == FAULT_JUDGE;

    for (int side = 0; side < SIDE_COUNT; side++)
        executable_free(&grading.programs[side]);
    forecast_finish(&grading, fault.kind == FAULT_NONE);
    free(grading.forecasts);
    free(grading.steps);

    AUTO_FREE char *context = grading.context;
    struct result *result = builder_finish(&grading.builder, grading.device, &fault, context);
    return (struct grading_outcome){result, fault.kind, grading.failed_case, grading.words};
}

/* A reference that has served other gradings may have worn out, by leaking events for one. */
struct grading_outcome grading_run(struct process_set *processes, const struct job *job,
                                   struct progress_listener listener)
{
    const struct instance *reference = processes->instances[SIDE_REFERENCE];
    bool was_used = reference && instance_is_loaded(reference);
    struct grading_outcome outcome = run_once(processes, job, listener);

    if (!was_used || !processes->suspect)
        return outcome;

    result_free(outcome.result);
    process_set_clear(processes);
    return run_once(processes, job, listener);
}
