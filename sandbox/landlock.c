#include "sandbox/landlock.h"

#include "base/file.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Rights of later Landlock versions, which older headers lack. */
#define RIGHTS_OF_VERSION_1 ((1ULL << 13) - 1)
#define RIGHT_REFER (1ULL << 13)
#define RIGHT_TRUNCATE (1ULL << 14)

#define RIGHTS_ON_FILES                                                                          \
    (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | \
     RIGHT_TRUNCATE)

#define RIGHTS_TO_READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define RIGHTS_TO_CHANGE (RIGHTS_TO_READ | LANDLOCK_ACCESS_FS_WRITE_FILE | RIGHT_TRUNCATE)

static const uint64_t rights[] = {
    [VIEW_READ] = RIGHTS_TO_READ | LANDLOCK_ACCESS_FS_EXECUTE,
    [VIEW_WRITE] = RIGHTS_TO_CHANGE | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |
                   LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | RIGHT_REFER,
    [VIEW_DEVICE] = RIGHTS_TO_CHANGE,
    [VIEW_PROC] = RIGHTS_TO_READ,
};

static bool allow(int ruleset, const char *path, uint64_t access, struct error *err)
{
    AUTO_CLOSE int target = open(path, O_PATH | O_CLOEXEC);
    struct landlock_path_beneath_attr rule = {
        .allowed_access = directory_exists(path) ? access : access & RIGHTS_ON_FILES,
        .parent_fd = target,
    };

    if (target < 0 ||
        syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
        return fail_errno(err, "cannot let the sandbox see %s", path);
    return true;
}

bool landlock_confine(const struct file_view *view, struct error *err)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 1)
        return fail_errno(err, "this kernel offers no Landlock");

    uint64_t handled = RIGHTS_OF_VERSION_1 | (version >= 2 ? RIGHT_REFER : 0) |
                       (version >= 3 ? RIGHT_TRUNCATE : 0);
    struct landlock_ruleset_attr attributes = {.handled_access_fs = handled};
    AUTO_CLOSE int ruleset =
        (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
    if (ruleset < 0)
        return fail_errno(err, "cannot make a Landlock ruleset");

    for (size_t i = 0; i < view->count; i++) {
        const struct view_entry *entry = &view->entries[i];

        if (!allow(ruleset, entry->path, rights[entry->access] & handled, err))
            return false;

        /* A process names its threads by writing below /proc/self. */
        if (entry->access == VIEW_PROC &&
            !allow(ruleset, "/proc/self/task", RIGHTS_TO_CHANGE & handled, err))
            return false;
    }

    if (syscall(SYS_landlock_restrict_self, ruleset, 0) != 0)
        return fail_errno(err, "cannot enter the Landlock ruleset");
    return true;
}
