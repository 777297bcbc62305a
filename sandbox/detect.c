/* Finds a method of confinement that works on this machine. */
#include "base/memory.h"
#include "base/paths.h"
#include "sandbox/capture.h"
#include "sandbox/sandbox.h"

#include <stdio.h>
#include <string.h>

#define TRIAL_SECONDS 30

static bool try_method(const struct sandbox_host *host, struct error *err)
{
    AUTO_VIEW struct file_view view = {0};
    file_view_add_system_libraries(&view);
    file_view_add(&view, "/bin/true", VIEW_READ);
    file_view_add(&view, "/proc", VIEW_PROC);

    struct sandbox_spec spec = {
        .arguments = (const char *const[]){"/bin/true", NULL},
        .view = &view,
        .filter = FILTER_TOOLS,
    };
    AUTO_CAPTURE struct capture output = {0};
    struct sandbox_outcome outcome;

    if (!capture_open(&output, 300, 64 * KIB, err) ||
        !sandbox_run(host, &spec, TRIAL_SECONDS, &output, &outcome, err)) {
        err->message[strcspn(err->message, "\n")] = '\0';
        return false;
    }
    if (outcome.exit.status != 0)
        return fail_system(err, "a trial program ended with status %d", outcome.exit.status);
    return true;
}

/* The system's comes first, as AppArmor may allow only that one. The tarball has its own. */
static char *find_bubblewrap(void)
{
    char *installed = path_find_program("bwrap");
    if (installed)
        return installed;

    AUTO_FREE char *self = path_self();
    AUTO_FREE char *bin = path_parent(self);
    AUTO_FREE char *bundled = xformat("%s/../libexec/judge/bwrap", bin);
    return realpath(bundled, NULL);
}

static bool try_bubblewrap(struct sandbox_host *host, struct error *err)
{
    AUTO_FREE char *program = find_bubblewrap();

    if (!program)
        return fail_system(err, "bwrap is not installed");

    host->method = SANDBOX_BUBBLEWRAP;
    snprintf(host->bubblewrap, sizeof host->bubblewrap, "%s", program);
    return try_method(host, err);
}

bool sandbox_detect(struct sandbox_host *out, struct error *err)
{
    const char *setting = getenv("JUDGE_SANDBOX");
    bool only_bubblewrap = setting && string_equal(setting, "bubblewrap");
    bool only_landlock = setting && string_equal(setting, "landlock");
    struct error bubblewrap = {.message = "JUDGE_SANDBOX asks for Landlock"};
    struct error landlock = {.message = "JUDGE_SANDBOX asks for bubblewrap"};
    struct sandbox_host host = {0};

    if (setting && *setting && !only_bubblewrap && !only_landlock)
        return fail_input(err, "JUDGE_SANDBOX is \"%s\"; it can be bubblewrap or landlock",
                          setting);

    if (!only_landlock && try_bubblewrap(&host, &bubblewrap)) {
        *out = host;
        return true;
    }

    host.method = SANDBOX_LANDLOCK;
    snprintf(host.fallback, sizeof host.fallback, "%s", bubblewrap.message);
    if (!only_bubblewrap && try_method(&host, &landlock)) {
        *out = host;
        return true;
    }

    return fail_system(err,
                       "there is no sandbox to run submissions in. bubblewrap: %s. Landlock: %s. "
                       "Install bubblewrap and allow user namespaces, or use Linux 5.13 or later "
                       "with landlock in its lsm= list",
                       bubblewrap.message, landlock.message);
}
