/* Whole copies of a data folder's database. The original is only read: never created or migrated.
 * A copy is private, and gets its name only once it has been checked and is on the disk. Another
 * program's database, a newer release's and a damaged one are each an ERROR_INPUT.
 *
 * Both give {"file", "bytes", "schema", "users", "submissions"}, of the copy. */
#pragma once

#include "base/json.h"

/* Copies the database as it is at one moment, while others go on writing. Replaces no file. */
bool backup_take(const char *folder, const char *file, cJSON **out, struct error *err);

/* Makes a copy of the file the folder's database, unless a server is using the folder. What was
 * there is moved, unopened, to a new folder inside, which "replaced" names (or is null). */
bool backup_restore(const char *file, const char *folder, cJSON **out, struct error *err);
