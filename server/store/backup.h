/* Whole copies of a data folder's database. The original is only read: never created or migrated.
 * A copy is private, and gets its name only once it has been checked and is on the disk. Another
 * program's database, a newer release's and a damaged one are each an ERROR_INPUT. */
#pragma once

#include "base/error.h"

#include <limits.h>
#include <stdint.h>

struct backup {
    char file[PATH_MAX];
    int64_t bytes;
    int schema;
    int64_t users;
    int64_t submissions;
    char replaced[PATH_MAX]; /* after a restore, where the database that was there is; or "" */
};

/* Copies the database as it is at one moment, while others go on writing. Replaces no file. */
bool backup_take(const char *folder, const char *file, struct backup *out, struct error *err);

/* Makes a copy of the file the folder's database, unless a server is using the folder. What was
 * there is moved, unopened, to a new folder inside. */
bool backup_restore(const char *file, const char *folder, struct backup *out, struct error *err);
