/* `judge problem check`. */
#include "base/memory.h"
#include "cli/check_report.h"
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/terminal.h"
#include "runner/grader.h"

bool command_problem_check(struct invocation *invocation, struct error *err)
{
    enum device_choice choice;
    struct problem *problem;
    struct grader *grader;

    if (!local_device(invocation, &choice, err) ||
        !problem_load(invocation->operand, &problem, err))
        return false;

    AUTO_FREE char *file_name = xformat("%s.cu", problem_id(problem));
    struct job job = {problem, problem_reference(problem), file_name, .wants_check = true};
    bool created = grader_create(choice, &grader, err);

    if (created) {
        AUTO_JSON cJSON *result = grader_run(grader, &job, local_progress(NULL));

        grader_destroy(grader);
        status_clear();
        if (option_given(invocation, OPTION_JSON))
            print_json(result);
        else
            check_report_print(result, file_name);
        invocation->status = check_exit_status(result);
    }
    problem_free(problem);
    return created;
}
