#include "cli/commands.h"

bool command_problem_new(struct invocation *invocation, struct error *err)
{
    (void)invocation;
    return fail_system(err, "this build cannot write problems");
}
