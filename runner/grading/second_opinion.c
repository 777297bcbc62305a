#include "runner/grading/second_opinion.h"

#include "base/memory.h"
#include "runner/problem/layout.h"

/* A verdict should not wait long for its explanation. */
#define RERUN_SECONDS 2.0
#define RERUN_BYTES (32 * MIB)

static bool is_a_kernels_fault(enum fault_kind kind)
{
    return kind == FAULT_OUT_OF_BOUNDS || kind == FAULT_MISALIGNED || kind == FAULT_TRAP ||
           kind == FAULT_CONST_CHANGED || kind == FAULT_MISMATCH || kind == FAULT_TIME;
}

static bool is_small(const struct problem *problem, const struct problem_case *one)
{
    return one && layout_of_case(problem, one).bytes <= RERUN_BYTES;
}

/* Leaves out what concerns only the build for the emulator. */
static void copy_diagnostics(struct result *result, const struct result *emulated, bool with_error)
{
    for (size_t i = 0; i < emulated->diagnostic_count; i++) {
        const struct diagnostic *found = &emulated->diagnostics[i];

        if (string_equal(found->kind, "compile") || string_equal(found->kind, "register_spill") ||
            (found->severity == SEVERITY_ERROR && !with_error))
            continue;

        struct diagnostic *copy = result_add_diagnostic(result, found->kind, found->severity,
                                                        found->line, found->message);
        if (!copy)
            continue;

        copy->other_line = found->other_line;
        copy->has_saving = found->has_saving;
        copy->saves_us = found->saves_us;
        copy->device = xstrdup(EMULATOR_DEVICE_NAME);
    }
}

/* An emulator that runs out of steps has found something only if a small case ran out of time
 * on the GPU too. */
static bool adds_a_cause(const struct grading_outcome *on_gpu,
                         const struct grading_outcome *emulated)
{
    if (emulated->fault == FAULT_TIME)
        return on_gpu->fault == FAULT_TIME && !on_gpu->failed_case->ranked &&
               !(emulated->failed_case && emulated->failed_case->ranked);
    return emulated->fault == FAULT_BARRIER ||
           (is_a_kernels_fault(emulated->fault) && emulated->fault != FAULT_MISMATCH);
}

static bool is_too_slow_to_rank(const struct grading_outcome *on_gpu)
{
    return on_gpu->fault == FAULT_TIME && on_gpu->failed_case && on_gpu->failed_case->ranked;
}

static bool needs_cause(const struct grading_outcome *on_gpu)
{
    return on_gpu->failed_case && is_a_kernels_fault(on_gpu->fault) && !is_too_slow_to_rank(on_gpu);
}

/* The GPU's values stand. What the emulator found takes the place of a guess from them. */
static char *compose_message(const struct grading_outcome *on_gpu,
                             const struct grading_outcome *emulated, bool has_cause)
{
    const char *message = on_gpu->result->message;

    if (!has_cause && (on_gpu->fault != FAULT_MISMATCH || !emulated->words.is_traced))
        return xstrdup(message);

    AUTO_FREE char *advice = xformat(" %s", on_gpu->words.advice);
    AUTO_FREE char *facts =
        on_gpu->words.advice[0] ? string_replace(message, advice, "") : xstrdup(message);
    if (has_cause)
        return xformat("%s The emulator shows more. %s", facts, emulated->result->message);
    return xformat("%s The emulator fails it too.%s%s", facts, emulated->words.cause[0] ? " " : "",
                   emulated->words.cause);
}

static void merge(const struct grading_outcome *on_gpu, struct grading_outcome *emulated,
                  bool profile)
{
    struct result *result = on_gpu->result;
    bool has_cause = on_gpu->fault != FAULT_NONE && adds_a_cause(on_gpu, emulated);

    result->emulator = xcalloc(1, sizeof *result->emulator);
    result->emulator->verdict = emulated->result->verdict;
    result->emulator->message = xstrdup(emulated->result->message);
    copy_diagnostics(result, emulated->result,
                     has_cause || (needs_cause(on_gpu) && emulated->fault == FAULT_MISMATCH));
    result_set_message(result, compose_message(on_gpu, emulated, has_cause));

    if (profile && !result->profile) {
        result->profile = emulated->result->profile;
        emulated->result->profile = NULL;
    }
}

bool second_opinion_is_wanted(const struct job *job, const struct grading_outcome *on_gpu)
{
    return needs_cause(on_gpu) || is_too_slow_to_rank(on_gpu) ||
           (job->wants_profile && on_gpu->fault == FAULT_NONE);
}

void second_opinion_add(struct process_set *emulator, const struct job *job,
                        struct progress_listener listener, const struct grading_outcome *on_gpu)
{
    const struct problem *whole = job->problem;
    bool can_repeat = is_small(whole, on_gpu->failed_case);
    struct problem small = spec_small_cases(whole, can_repeat ? on_gpu->failed_case : NULL);

    /* A failure that needs size may still show at the emulator's ranked size. */
    struct problem chosen = needs_cause(on_gpu) && can_repeat ? small : *whole;
    struct job rerun = {&chosen, job->source, job->file_name, .skips_larger = true};

    if (needs_cause(on_gpu))
        chosen.time_limit = fmin(whole->time_limit, RERUN_SECONDS);

    /* A run at a large size has no case that the emulator can take. */
    if (layout_largest(rerun.problem, DEVICE_CPU) > 0) {
        struct grading_outcome emulated = grading_run(
            emulator, &rerun, progress_relay(&(struct progress_relay){listener, "explaining"}));

        process_set_clear(emulator);
        merge(on_gpu, &emulated, job->wants_profile);
        result_free(emulated.result);
    }
    free(small.cases);
}
