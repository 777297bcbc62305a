/* Runs the reference under the emulator's checks, which see faults that a GPU lets pass. */
#include "runner/audit/parts.h"
#include "runner/problem/layout.h"

/* A case that is meant for a GPU is emulated too, if it is within both of these. */
#define SMALL_BYTES (4 * MIB)
#define SMALL_FLOPS 3e7

static void find_in_diagnostics(struct audit *audit, const struct result *result)
{
    for (size_t i = 0; i < result->diagnostic_count; i++) {
        const struct diagnostic *found = &result->diagnostics[i];
        bool is_grave =
            string_equal(found->kind, "race") || string_equal(found->kind, "uninitialized");

        if (found->severity == SEVERITY_WARNING && !string_equal(found->kind, "compile"))
            audit_find(audit, "emulator", is_grave ? SEVERITY_ERROR : SEVERITY_WARNING,
                       "The reference, line %u: %s", found->line, found->message);
    }
}

static bool is_small(const struct problem *problem, const struct problem_case *one)
{
    return layout_of_case(problem, one).bytes <= SMALL_BYTES && one->flops <= SMALL_FLOPS;
}

static void emulate(struct audit *audit, struct process_set *emulator, const struct problem *rest)
{
    struct job job = {rest, rest->reference, "reference.cu", .wants_check = true};
    struct grading_outcome outcome = grading_run(
        emulator, &job, progress_relay(&(struct progress_relay){audit->listener, "checking"}));
    bool is_beyond_it = outcome.fault == FAULT_UNSUPPORTED || outcome.fault == FAULT_TIME;

    process_set_clear(emulator);
    audit->judge_failed |= outcome.fault == FAULT_JUDGE;
    find_in_diagnostics(audit, outcome.result);
    if (outcome.fault != FAULT_NONE)
        audit_find(audit, "emulator", is_beyond_it ? SEVERITY_WARNING : SEVERITY_ERROR,
                   "On the emulator: %s", outcome.result->message);
    else
        audit_find(audit, "emulator", SEVERITY_OK, "The emulator ran it on %zu %scase%s.",
                   rest->case_count, emulator == audit->processes ? "of the GPU's " : "",
                   rest->case_count == 1 && emulator != audit->processes ? "" : "s");
    result_free(outcome.result);
}

void audit_under_emulator(struct audit *audit, struct process_set *emulator,
                          const struct result *result)
{
    const struct problem *problem = audit->problem;
    bool on_gpu = audit->processes->compiler->device.kind == DEVICE_GPU;
    struct problem rest = *problem;
    size_t too_large = 0;

    rest.cases = xcalloc(problem->case_count, sizeof *rest.cases);
    rest.case_count = 0;
    for (size_t i = 0; i < problem->case_count; i++) {
        struct problem_case one = problem->cases[i];

        if (one.runs_on[DEVICE_CPU] ? on_gpu : is_small(problem, &one)) {
            one.runs_on[DEVICE_CPU] = true;
            one.ranked = false;
            rest.cases[rest.case_count++] = one;
        } else if (!one.runs_on[DEVICE_CPU]) {
            too_large++;
        }
    }

    if (!on_gpu)
        find_in_diagnostics(audit, result);
    if (rest.case_count > 0)
        emulate(audit, on_gpu ? emulator : audit->processes, &rest);
    if (!on_gpu && too_large > 0)
        audit_find(audit, "emulator", SEVERITY_OK,
                   "Not run, as too large for the emulator: %zu of the GPU's cases and ranked "
                   "sizes. Check again on a GPU before one grades this problem.",
                   too_large);
    free(rest.cases);
}
