#include "cli/marking/handed_in.h"

#include "base/file.h"
#include "base/list.h"
#include "cli/terminal/terminal.h"
#include "runner/core/source.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* Notepad adds the .txt, and so do students whose site takes no other kind of file. */
static const char *const source_endings[] = {".cu", ".cu.txt", NULL};
static const char *const likely_endings[] = {".cpp", ".cxx", ".cc", ".c", ".cuh", ".ipynb", NULL};
static const char *const archive_endings[] = {".zip", ".tar", ".gz", ".tgz", ".7z", ".rar", NULL};

static bool has_ending(const char *name, const char *const *endings)
{
    size_t length = strlen(name);

    for (; *endings; endings++) {
        if (length > strlen(*endings) &&
            strcasecmp(name + length - strlen(*endings), *endings) == 0)
            return true;
    }
    return false;
}

struct search {
    size_t folder_length; /* with its slash */
    struct handed_in *files;
    size_t count;
};

/* Links to folders are not followed, since they may loop. A folder that cannot be read is added
 * too, and so gets an error of its own. */
static void find_files(struct search *search, const char *folder, char **names)
{
    for (char **name = names; *name; name++) {
        AUTO_FREE char *path = xformat("%s/%s", folder, *name);
        const char *shown = path + search->folder_length;
        AUTO_NAMES char **inner = NULL;
        struct stat status;
        struct error unreadable;
        bool is_folder = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);

        if (string_equal(*name, "__MACOSX"))
            continue;

        if (is_folder && directory_list(path, &inner, &unreadable)) {
            find_files(search, path, inner);
        } else if (is_folder || has_ending(*name, source_endings)) {
            char *kept = xstrdup(path);

            *APPEND(search->files, search->count) =
                (struct handed_in){kept, kept + search->folder_length};
        } else if (has_ending(*name, archive_endings)) {
            print_warning("warning: %s is an archive; unpack it to have its files graded", shown);
        } else if (has_ending(*name, likely_endings)) {
            print_warning(
                "warning: %s is skipped; if it is a solution, save its code as a .cu file", shown);
        }
    }
}

bool handed_in_find(const char *folder, struct handed_in **out, size_t *count, struct error *err)
{
    struct search search = {strlen(folder) + 1};
    AUTO_NAMES char **names = NULL;

    if (file_exists(folder) && !directory_exists(folder))
        return fail_input(err, "%s is not a folder; %s", folder,
                          has_ending(folder, archive_endings) ? "unpack it first"
                                                              : "`judge test` grades one file");
    if (!directory_list(folder, &names, err))
        return false;

    find_files(&search, folder, names);
    if (search.count == 0)
        return fail_input(err, "there is no .cu file below %s", folder);

    *out = search.files;
    *count = search.count;
    return true;
}

bool handed_in_read(const char *path, char **out, struct error *err)
{
    struct stat status;

    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return fail_input(err, "%s is not a regular file", path);
    return source_read(path, out, err);
}
