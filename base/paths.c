#include "base/paths.h"

#include "base/file.h"
#include "base/memory.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *variable;
    const char *below_home;
} user_folders[] = {
    [FOLDER_CACHE] = {"XDG_CACHE_HOME", ".cache"},
    [FOLDER_CONFIG] = {"XDG_CONFIG_HOME", ".config"},
    [FOLDER_DATA] = {"XDG_DATA_HOME", ".local/share"},
};

char *path_user_folder(enum user_folder folder)
{
    const char *chosen = getenv(user_folders[folder].variable);
    if (chosen && chosen[0] == '/')
        return xformat("%s/judge", chosen);

    const char *home = getenv("HOME");
    if (!home || home[0] != '/') {
        const struct passwd *account = getpwuid(getuid());
        home = account ? account->pw_dir : "";
    }
    return xformat("%s/%s/judge", home, user_folders[folder].below_home);
}

char *path_self(void)
{
    char path[4096];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    char *self = xstrndup(path, length > 0 ? (size_t)length : 0);

    /* The kernel adds this once an upgrade has replaced the file. */
    if (string_ends_with(self, " (deleted)"))
        self[strlen(self) - strlen(" (deleted)")] = '\0';
    return self;
}

char *path_shipped_data(void)
{
    AUTO_FREE char *self = path_self();
    AUTO_FREE char *bin = path_parent(self);
    AUTO_FREE char *prefix = path_parent(bin);
    AUTO_FREE char *installed = xformat("%s/share/judge", prefix);
    AUTO_FREE char *problems = xformat("%s/problems", installed);

    return xstrdup(directory_exists(problems) ? installed : JUDGE_SOURCE_DIR);
}

char *path_find_program(const char *name)
{
    const char *search = getenv("PATH");
    AUTO_FREE char *folders = xstrdup(search ? search : "/usr/local/bin:/usr/bin:/bin");
    char *rest = folders;

    for (const char *folder; (folder = strsep(&rest, ":"));) {
        AUTO_FREE char *path = xformat("%s/%s", folder, name);

        if (folder[0] == '/' && access(path, X_OK) == 0 && !directory_exists(path))
            return xstrdup(path);
    }
    return NULL;
}

char *path_parent(const char *path)
{
    const char *slash = strrchr(path, '/');

    if (!slash)
        return xstrdup(".");
    return xstrndup(path, slash == path ? 1 : (size_t)(slash - path));
}

char *path_stem(const char *path)
{
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');

    return xstrndup(name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}
