#include "cli/local/watch.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define POLL_MICROSECONDS 100000

bool watch_start(const char *path, struct watch *out, struct error *err)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return fail_input(err, "cannot read %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail_input(err, "cannot watch %s: it is not a regular file", path);

    *out = (struct watch){path, status};
    return true;
}

/* By the time of the last change of status, which an editor cannot set back. */
static bool is_same(const struct stat *left, const struct stat *right)
{
    return left->st_ino == right->st_ino && left->st_size == right->st_size &&
           left->st_ctim.tv_sec == right->st_ctim.tv_sec &&
           left->st_ctim.tv_nsec == right->st_ctim.tv_nsec;
}

void watch_await_save(struct watch *watch)
{
    struct stat before = watch->seen;

    for (;;) {
        struct stat now;

        usleep(POLL_MICROSECONDS);

        /* Some editors move the old file away before they write the new one. */
        if (stat(watch->path, &now) != 0)
            continue;

        if (!is_same(&now, &watch->seen) && is_same(&now, &before)) {
            watch->seen = now;
            return;
        }
        before = now;
    }
}
