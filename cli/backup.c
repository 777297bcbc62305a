#include "cli/commands.h"

bool command_backup(struct invocation *invocation, struct error *err)
{
    (void)invocation;
    return fail_system(err, "this build has no backups");
}

bool command_restore(struct invocation *invocation, struct error *err)
{
    (void)invocation;
    return fail_system(err, "this build has no backups");
}
