/* `judge test` and `judge problem check`: grading one source in this process. */
#include "cli/annotate.h"
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/report.h"
#include "cli/terminal.h"
#include "runner/grader.h"
#include "runner/source.h"

static void print_for_people(const cJSON *result, const struct job *job)
{
    report_print(result, job->file_name);
    if (job->wants_profile)
        annotate_profile(result, job->source);
    if (job->wants_ptx)
        annotate_ptx(result, job->source);
}

static bool grade_and_report(struct invocation *invocation, const struct job *job,
                             struct error *err)
{
    enum device_choice choice;
    struct grader *grader;

    if (!local_device(invocation, &choice, err) || !grader_create(choice, &grader, err))
        return false;

    AUTO_JSON cJSON *result = grader_run(grader, job, local_progress(NULL));
    grader_destroy(grader);
    status_clear();

    if (option_given(invocation, OPTION_JSON))
        print_json(result);
    else
        print_for_people(result, job);

    invocation->status = report_exit_status(result);
    return true;
}

bool command_test(struct invocation *invocation, struct error *err)
{
    const char *path = invocation->operand;
    AUTO_FREE char *file_name = source_display_name(path);
    AUTO_FREE char *source = NULL;
    AUTO_LIBRARY struct library *library = NULL;
    const struct problem *problem;

    if (!source_read(path, &source, err) || !local_library(invocation, &library, err) ||
        !local_problem(invocation, library, path, &problem, err))
        return false;

    struct job job = {problem, source, file_name, option_given(invocation, OPTION_PROFILE),
                      option_given(invocation, OPTION_PTX)};
    return grade_and_report(invocation, &job, err);
}

bool command_problem_check(struct invocation *invocation, struct error *err)
{
    struct problem *problem;

    if (!problem_load(invocation->operand, &problem, err))
        return false;

    AUTO_FREE char *file_name = xformat("%s.cu", problem_id(problem));
    struct job job = {problem, problem_reference(problem), file_name};
    bool graded = grade_and_report(invocation, &job, err);

    problem_free(problem);
    return graded;
}
