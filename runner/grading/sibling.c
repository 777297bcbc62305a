#include "runner/grading/sibling.h"

#include "runner/grading/diagnostics.h"

static bool passes_sibling(struct crew *crew, const struct job *job,
                           struct progress_listener listener)
{
    struct problem small = spec_small_cases(job->sibling, NULL);
    struct job rerun = {&small, job->source, job->file_name};
    struct match_outcome outcome = {.fault = FAULT_JUDGE};

    crew_clear(crew);
    if (small.case_count > 0)
        outcome = match_run(crew, &rerun,
                            progress_relay(&(struct progress_relay){listener, "explaining"}));

    cJSON_Delete(outcome.result);
    free(small.cases);
    return outcome.fault == FAULT_NONE;
}

bool sibling_add_hint(struct crew *crew, const struct job *job, struct progress_listener listener,
                      const struct match_outcome *outcome)
{
    enum verdict verdict = fault_verdict(&(struct fault){outcome->fault});
    const struct problem_case *failed = outcome->failed_case;

    /* Passing the sibling's small cases says nothing of a solution that passed its own. */
    if (!job->sibling || !failed || failed->ranked || !failed->runs_on[DEVICE_CPU] ||
        (verdict != VERDICT_WRONG_ANSWER && verdict != VERDICT_RUNTIME_ERROR) ||
        !passes_sibling(crew, job, listener))
        return false;

    AUTO_FREE char *hint = xformat(
        "This solution passes the small cases of %s (%s), which is easily taken for %s. Submit it "
        "there with -p %s, or compare the two statements.",
        job->sibling->id, job->sibling->title, job->problem->id, job->sibling->id);
    AUTO_FREE char *message = xformat("%s %s", hint, json_string(outcome->result, "message", ""));

    cJSON_ReplaceItemInObjectCaseSensitive(outcome->result, "message", cJSON_CreateString(message));
    diagnostics_add(cJSON_GetObjectItemCaseSensitive(outcome->result, "diagnostics"), "sibling",
                    "hint", 0, hint);
    return true;
}
