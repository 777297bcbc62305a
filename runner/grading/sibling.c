#include "runner/grading/sibling.h"

#include "base/memory.h"

static bool passes_sibling(struct process_set *processes, const struct job *job,
                           struct progress_listener listener)
{
    struct problem small = spec_small_cases(job->sibling, NULL);
    struct job rerun = {&small, job->source, job->file_name};
    struct grading_outcome outcome = {.fault = FAULT_JUDGE};

    process_set_clear(processes);
    if (small.case_count > 0)
        outcome = grading_run(processes, &rerun,
                              progress_relay(&(struct progress_relay){listener, "explaining"}));

    result_free(outcome.result);
    free(small.cases);
    return outcome.fault == FAULT_NONE;
}

bool sibling_add_hint(struct process_set *processes, const struct job *job,
                      struct progress_listener listener, const struct grading_outcome *outcome)
{
    enum verdict verdict = outcome->result->verdict;
    const struct problem_case *failed = outcome->failed_case;

    /* Passing the sibling's small cases says nothing of a solution that passed its own. */
    if (!job->sibling || !failed || failed->ranked || !failed->runs_on[DEVICE_CPU] ||
        (verdict != VERDICT_WRONG_ANSWER && verdict != VERDICT_RUNTIME_ERROR) ||
        !passes_sibling(processes, job, listener))
        return false;

    AUTO_FREE char *hint = xformat(
        "This solution passes the small cases of %s (%s), which is easily taken for %s. Submit it "
        "there with -p %s, or compare the two statements.",
        job->sibling->id, job->sibling->title, job->problem->id, job->sibling->id);

    result_set_message(outcome->result, xformat("%s %s", hint, outcome->result->message));
    result_add_diagnostic(outcome->result, "sibling", SEVERITY_HINT, 0, hint);
    return true;
}
