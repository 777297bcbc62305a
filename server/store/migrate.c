#include "server/store/migrate.h"

#include "base/memory.h"

#define APPLICATION_ID 0x4a554447 /* "JUDG" */

static int count_migrations(const struct embedded_file *migrations)
{
    int count = 0;

    while (migrations[count].name)
        count++;
    return count;
}

static bool fail_foreign(struct error *err)
{
    return fail_input(err, "this is not a judge database, and was left as it is");
}

bool migrate_check(sqlite3 *connection, const struct embedded_file *migrations, int *out,
                   struct error *err)
{
    struct header {
        int user_version;
        int64_t application_id;
        int objects;
    };
    static const struct row_field fields[] = {FIELD(struct header, user_version),
                                              FIELD(struct header, application_id),
                                              FIELD(struct header, objects),
                                              {0}};
    AUTO_FREE struct header *header = NULL;

    if (!sql_query(connection,
                   "SELECT user_version, application_id,"
                   " (SELECT count(*) FROM sqlite_schema) AS objects"
                   " FROM pragma_user_version, pragma_application_id",
                   NULL, into_rows(fields, &header, NULL), err))
        return sqlite3_errcode(connection) == SQLITE_NOTADB ? fail_foreign(err) : false;

    int newest = count_migrations(migrations);
    int version = header->user_version;
    bool is_blank = version == 0 && header->objects == 0;

    if (!is_blank && (version < 1 || header->application_id != APPLICATION_ID))
        return fail_foreign(err);
    if (version > newest)
        return fail_input(err,
                          "this database is from a newer release (schema %d; this judge knows up "
                          "to %d), and was left as it is: upgrade the judge",
                          version, newest);

    *out = version;
    return true;
}

bool migrate_version(sqlite3 *connection, const struct embedded_file *migrations, int *out,
                     struct error *err)
{
    return migrate_check(connection, migrations, out, err) && (*out > 0 || fail_foreign(err));
}

static bool apply_missing(sqlite3 *connection, const struct embedded_file *migrations,
                          struct error *err)
{
    int newest = count_migrations(migrations);
    int version;

    if (!migrate_check(connection, migrations, &version, err))
        return false;
    if (version == newest)
        return true;

    for (int i = version; i < newest; i++) {
        if (!sql_script(connection, migrations[i].data, err))
            return fail_within(err, "migration %s", migrations[i].name);
    }

    AUTO_FREE char *stamp =
        xformat("PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, newest);
    return sql_script(connection, stamp, err);
}

bool migrate(sqlite3 *connection, const struct embedded_file *migrations, struct error *err)
{
    bool migrated = sql_begin(connection, err) && apply_missing(connection, migrations, err) &&
                    sql_commit(connection, err);

    sql_roll_back(connection);
    return migrated;
}
