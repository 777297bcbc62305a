#include "cli/local/local.h"

#include "base/memory.h"
#include "cli/terminal/terminal.h"
#include "server/display/display.h"

#include <unistd.h>

bool local_library(const struct invocation *invocation, struct library **out, struct error *err)
{
    const struct option_values *folders = &invocation->options[OPTION_PROBLEMS];

    if (!library_load((const char *const *)folders->items, folders->count, out, err))
        return false;

    for (size_t i = 0; i < library_error_count(*out); i++)
        print_warning("warning: skipping a problem: %s", library_error_at(*out, i));
    return true;
}

void library_cleanup(struct library **library)
{
    if (*library)
        library_free(*library);
    *library = NULL;
}

bool local_problem(const struct invocation *invocation, const struct library *library,
                   const char *path, const struct problem **out, struct error *err)
{
    const char *id = option_value(invocation, OPTION_PROBLEM, NULL);

    return id ? library_find(library, id, out, err) : library_guess(library, path, out, err);
}

bool local_device(const struct invocation *invocation, enum device_choice *out, struct error *err)
{
    return device_choice_parse(option_value(invocation, OPTION_DEVICE, "auto"), out, err);
}

static void show_progress(void *context, const struct progress *progress)
{
    const char *subject = context;
    AUTO_FREE char *stage = display_progress(progress);
    AUTO_FREE char *line = subject ? xformat("%s: %s", subject, stage) : xstrdup(stage);
    status_show(line);
}

struct progress_listener local_progress(const char *subject)
{
    return (struct progress_listener){isatty(STDERR_FILENO) ? show_progress : NULL,
                                      (void *)subject};
}
