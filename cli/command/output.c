#include "cli/command/output.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OUTPUT_LIMIT (64 * MIB)

char *output_choose(const char *given, const char *usual)
{
    if (!given)
        return xstrdup(usual);
    if (string_ends_with(given, "/"))
        return xformat("%s%s", given, usual);
    return directory_exists(given) ? xformat("%s/%s", given, usual) : xstrdup(given);
}

static bool check_existing(const char *path, bool (*is_ours)(const char *), struct error *err)
{
    AUTO_TEXT struct text contents = {0};
    struct stat status;

    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return fail_input(err, "cannot write %s: it is %s", path,
                          S_ISLNK(status.st_mode) ? "a link" : "not a regular file");

    if (!file_read(path, OUTPUT_LIMIT, &contents, err) ||
        (contents.length > 0 && !is_ours(contents.data)))
        return fail_input(err,
                          "%s exists, and is not as this command wrote it; move it, or choose "
                          "another name with --output",
                          path);
    return true;
}

bool output_check(const char *path, bool (*is_ours)(const char *contents), struct error *err)
{
    if (!check_existing(path, is_ours, err))
        return false;

    AUTO_FREE char *probe = xformat("%s.XXXXXX", path);
    bool is_protected = file_exists(path) && access(path, W_OK) != 0;
    AUTO_CLOSE int descriptor = is_protected ? -1 : mkostemp(probe, O_CLOEXEC);

    if (descriptor < 0)
        return fail_input(err, "cannot write %s: %s", path, strerror(errno));
    unlink(probe);
    return true;
}

bool output_write(const char *path, const char *contents, struct error *err)
{
    mode_t mask = umask(0);

    umask(mask);
    return file_write(path, contents, strlen(contents), 0666 & ~mask, err);
}

/* O_EXCL also refuses a link, even one that leads nowhere. */
bool output_create(const char *path, const char *contents, const char *if_taken, struct error *err)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

    if (descriptor < 0 && errno == EEXIST)
        return fail_input(err, "%s exists, %s", path, if_taken);
    if (descriptor < 0)
        return fail_input(err, "cannot write %s: %s", path, strerror(errno));

    bool whole = descriptor_write(descriptor, contents, strlen(contents));

    if (close(descriptor) == 0 && whole)
        return true;

    error_set_errno(err, "cannot write %s", path);
    unlink(path);
    return false;
}
