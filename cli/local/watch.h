/* Waiting for a file to be saved. It goes by the name and polls, so it also sees a file that is
 * renamed into place, one behind a link, and one on a network disk. */
#pragma once

#include "base/error.h"

#include <sys/stat.h>

struct watch {
    const char *path;
    struct stat seen;
};

/* Call it before reading the file, so that no save is missed. `path` must outlive the watch. */
bool watch_start(const char *path, struct watch *out, struct error *err);

/* Returns once the file is another than when it was last seen, and has stopped changing. */
void watch_await_save(struct watch *watch);
