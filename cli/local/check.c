/* `judge problem check`. */
#include "base/memory.h"
#include "base/paths.h"
#include "cli/command/commands.h"
#include "cli/local/local.h"
#include "cli/terminal/check_report.h"
#include "cli/terminal/report.h"
#include "cli/terminal/terminal.h"
#include "runner/worker/grader.h"

/* A check sees one problem alone, so this looks among the built-in ones and beside its file. */
static void check_sibling(const struct problem *problem, const char *path,
                          struct problem_check *check)
{
    AUTO_FREE char *folder = path_parent(path);
    AUTO_LIBRARY struct library *library = NULL;
    const struct problem *sibling;
    struct error err;

    if (!problem_sibling(problem) ||
        (library_load((const char *const[]){folder}, 1, &library, &err) &&
         library_find(library, problem_sibling(problem), &sibling, &err)))
        return;

    AUTO_FREE char *message = xformat("The sibling gives no hint here: %s", err.message);
    check_add_finding(check, "sibling", SEVERITY_WARNING, message);
}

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
        AUTO_RESULT struct result *result = grader_run(grader, &job, local_progress(NULL));

        grader_destroy(grader);
        status_clear();
        if (result->verdict == VERDICT_ACCEPTED)
            check_sibling(problem, invocation->operand, result->check);
        if (option_given(invocation, OPTION_JSON))
            report_print_json(result);
        else
            check_report_print(result, file_name);
        invocation->status = check_exit_status(result);
    }
    problem_free(problem);
    return created;
}
