#include "sandbox/bubblewrap.h"

#include "base/memory.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

static const char *const isolation[] = {
    "--unshare-all", "--unshare-user", "--die-with-parent", "--as-pid-1", "--cap-drop", "ALL",
    "--hostname",    "judge",
};

static const char *const binds[] = {
    [VIEW_READ] = "--ro-bind",
    [VIEW_WRITE] = "--bind",
    [VIEW_DEVICE] = "--dev-bind",
};

static void add_option(GStrvBuilder *words, const char *option, const char *value)
{
    g_strv_builder_add(words, option);
    g_strv_builder_add(words, value);
}

static void add_descriptor(GStrvBuilder *words, const char *option, int descriptor)
{
    AUTO_FREE char *number = xformat("%d", descriptor);

    add_option(words, option, number);
}

char **bubblewrap_command(const char *bubblewrap, const struct sandbox_spec *spec, int filter,
                          int status)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    g_strv_builder_add(words, bubblewrap);
    for (size_t i = 0; i < COUNT_OF(isolation); i++)
        g_strv_builder_add(words, isolation[i]);

    for (size_t i = 0; i < spec->view->count; i++) {
        const struct view_entry *entry = &spec->view->entries[i];

        if (entry->access == VIEW_PROC)
            g_strv_builder_add(words, "--proc");
        else
            add_option(words, binds[entry->access], entry->path);
        g_strv_builder_add(words, entry->path);
    }

    /* The root is a tmpfs, which would otherwise be memory for the taking. */
    add_option(words, "--remount-ro", "/");
    add_option(words, "--chdir", spec->directory ? spec->directory : "/");
    add_descriptor(words, "--seccomp", filter);
    add_descriptor(words, "--json-status-fd", status);

    g_strv_builder_add(words, "--");
    for (const char *const *argument = spec->arguments; *argument; argument++)
        g_strv_builder_add(words, *argument);
    return g_strv_builder_end(words);
}

bool bubblewrap_ran_program(int status)
{
    char reports[2048] = "";

    /* bubblewrap gives an exit code only for a program that it got as far as running. */
    return read(status, reports, sizeof reports - 1) > 0 && strstr(reports, "\"exit-code\"");
}

pid_t bubblewrap_program(int status)
{
    static const char key[] = "\"child-pid\":";
    char report[2048] = "";
    const char *found = read(status, report, sizeof report - 1) > 0 ? strstr(report, key) : NULL;

    return found ? (pid_t)strtol(found + strlen(key), NULL, 10) : 0;
}
