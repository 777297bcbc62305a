#include "cli/output.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool output_check(const char *path, struct error *err)
{
    struct stat status;

    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail_input(err, "cannot write %s: it is not a regular file", path);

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
