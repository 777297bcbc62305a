#include "sandbox/cgroup.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define PREFIX "judge-"
#define ABANDONED_SECONDS 600

/* The folder that new cgroups for a controller go below. */
static char *parent_folder(const char *controller)
{
    const char *delegated = getenv("JUDGE_CGROUP");
    if (delegated && *delegated)
        return xstrdup(delegated);

    AUTO_TEXT struct text membership = {0};
    struct error ignored;
    text_add_char(&membership, '\n');
    file_read("/proc/self/cgroup", 64 * KIB, &membership, &ignored);

    /* Lines read "4:memory:/path" for version 1 and "0::/path" for version 2. */
    AUTO_FREE char *marker = xformat(":%s:", controller);
    const char *version_1 = strstr(membership.data, marker);
    const char *line = version_1 ? version_1 : strstr(membership.data, "\n0::");
    const char *path = line ? strchr(line, '/') : NULL;
    if (!path)
        return NULL;
    return xformat("/sys/fs/cgroup/%s%.*s", version_1 ? controller : "", (int)strcspn(path, "\n"),
                   path);
}

/* A judge that was killed with its reaper leaves its cgroups. rmdir refuses those still in use.
 */
static void remove_abandoned(const char *parent)
{
    AUTO_NAMES char **names = NULL;
    struct error ignored;

    if (!directory_list(parent, &names, &ignored))
        return;

    for (char **name = names; *name; name++) {
        AUTO_FREE char *path = xformat("%s/%s", parent, *name);
        struct stat status;

        if (string_starts_with(*name, PREFIX) && stat(path, &status) == 0 &&
            time(NULL) - status.st_mtime > ABANDONED_SECONDS)
            rmdir(path);
    }
}

static bool write_number(const char *folder, const char *file, uint64_t number)
{
    AUTO_FREE char *path = xformat("%s/%s", folder, file);
    AUTO_CLOSE int descriptor = open(path, O_WRONLY | O_CLOEXEC);

    return descriptor >= 0 && dprintf(descriptor, "%" PRIu64, number) > 0;
}

/* A cgroup with the limit written to the first of `files` that it has, or NULL. */
static char *create_limited(const char *controller, const char *name, const char *const *files,
                            uint64_t limit)
{
    AUTO_FREE char *parent = parent_folder(controller);
    if (!parent)
        return NULL;

    AUTO_FREE char *folder = xformat("%s/%s", parent, name);
    bool created = mkdir(folder, 0700) == 0;
    if (!created && errno != EEXIST)
        return NULL;

    for (; *files; files++) {
        if (write_number(folder, *files, limit)) {
            remove_abandoned(parent);
            return xstrdup(folder);
        }
    }
    if (created)
        rmdir(folder);
    return NULL;
}

void cgroup_create(struct cgroup *cgroup, uint64_t memory_bytes, unsigned tasks)
{
    static const char *const memory_files[] = {"memory.max", "memory.limit_in_bytes", NULL};
    static const char *const task_files[] = {"pids.max", NULL};
    AUTO_FREE char *name = xformat(PREFIX "%d-%08" PRIx32, getpid(), arc4random());

    cgroup->memory = create_limited("memory", name, memory_files, memory_bytes);
    cgroup->tasks = tasks ? create_limited("pids", name, task_files, tasks) : NULL;
    if (cgroup->memory)
        write_number(cgroup->memory, "memory.swap.max", 0);
}

bool cgroup_join(const struct cgroup *cgroup, struct error *err)
{
    const char *folders[] = {cgroup->memory, cgroup->tasks};

    /* Version 1's "tasks" moves our only thread without the pause that moving a process takes. */
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (folders[i] && !write_number(folders[i], "tasks", 0) &&
            !write_number(folders[i], "cgroup.procs", 0))
            return fail_errno(err, "cannot join the cgroup %s", folders[i]);
    }
    return true;
}

bool cgroup_ran_out_of_memory(const struct cgroup *cgroup)
{
    static const char *const files[] = {"memory.events", "memory.oom_control"};
    static const char counter[] = "\noom_kill ";

    for (size_t i = 0; cgroup->memory && i < COUNT_OF(files); i++) {
        AUTO_FREE char *path = xformat("%s/%s", cgroup->memory, files[i]);
        AUTO_TEXT struct text events = {0};
        struct error ignored;

        file_read(path, 4 * KIB, &events, &ignored);
        const char *found = strstr(text_string(&events), counter);
        if (found)
            return found[strlen(counter)] != '0';
    }
    return false;
}

void cgroup_remove(struct cgroup *cgroup)
{
    if (cgroup->memory)
        rmdir(cgroup->memory);
    if (cgroup->tasks)
        rmdir(cgroup->tasks);

    free(cgroup->memory);
    free(cgroup->tasks);
    *cgroup = (struct cgroup){0};
}

bool cgroup_remove_left_by(pid_t owner)
{
    static const char *const controllers[] = {"memory", "pids"};
    AUTO_FREE char *prefix = xformat(PREFIX "%d-", owner);
    bool all_gone = true;

    for (size_t i = 0; i < COUNT_OF(controllers); i++) {
        AUTO_FREE char *parent = parent_folder(controllers[i]);
        AUTO_NAMES char **names = NULL;
        struct error ignored;

        if (!parent || !directory_list(parent, &names, &ignored))
            continue;

        for (char **name = names; *name; name++) {
            AUTO_FREE char *path = xformat("%s/%s", parent, *name);

            if (string_starts_with(*name, prefix) && rmdir(path) != 0 && errno == EBUSY)
                all_gone = false;
        }
    }
    return all_gone;
}
