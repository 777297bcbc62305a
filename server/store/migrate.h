/* Bringing a database up to this release's schema. Its version is the number of migrations that it
 * has had; a released migration never changes. */
#pragma once

#include "base/embedded.h"
#include "server/store/sql.h"

/* The files of migrations/, in order. */
extern const struct embedded_file migration_files[];

/* Only reads the version. Refuses another program's database, and one from a newer release. */
bool migrate_check(sqlite3 *connection, const struct embedded_file *migrations, int *out,
                   struct error *err);

/* As migrate_check, and refuses a blank database too. */
bool migrate_version(sqlite3 *connection, const struct embedded_file *migrations, int *out,
                     struct error *err);

/* Applies all the missing migrations, or none. */
bool migrate(sqlite3 *connection, const struct embedded_file *migrations, struct error *err);
