#include "server/store/models.h"

#include "base/memory.h"
#include "base/text.h"

/* Every score has a board, so the few boards lead to the submissions. */
#define FROM_OUTDATED(problems)                                                         \
    " FROM (SELECT DISTINCT model, problem FROM boards WHERE problem IN (" problems ")" \
    "  AND model NOT IN " SQL_CURRENT_MODELS ")"                                        \
    " CROSS JOIN submissions USING (model, problem) WHERE score IS NOT NULL"

/* Given library_versions as ?1. */
#define FROM_OFFERED FROM_OUTDATED("SELECT key FROM json_each(?1)")

const char *model_current(const char *device)
{
    return string_equal(device, EMULATOR_DEVICE_NAME) ? EMULATOR_MODEL : "";
}

bool model_is_outdated(const char *model)
{
    return model[0] && !string_equal(model, EMULATOR_MODEL);
}

bool outdated_at_problem(struct store *store, const char *problem, bool *out, struct error *err)
{
    return store_query(store, "SELECT 1" FROM_OUTDATED("?1") " LIMIT 1", VALUES(TEXT(problem)),
                       into_bool(out), err);
}

bool outdated_in_library(struct store *store, const struct library *library, bool *out,
                         struct error *err)
{
    AUTO_FREE char *versions = library_versions(library);

    return store_query(store, "SELECT 1" FROM_OFFERED " LIMIT 1", VALUES(TEXT(versions)),
                       into_bool(out), err);
}

bool outdated_read(struct store *store, const struct library *library, struct outdated_count **out,
                   size_t *count, struct error *err)
{
    static const struct row_field fields[] = {FIELD(struct outdated_count, model),
                                              FIELD(struct outdated_count, problem),
                                              FIELD(struct outdated_count, submissions),
                                              {0}};
    AUTO_FREE char *versions = library_versions(library);

    return store_query(store,
                       "SELECT model, problem, count(*) AS submissions" FROM_OFFERED
                       " GROUP BY model, problem ORDER BY model, problem",
                       VALUES(TEXT(versions)), into_rows(fields, out, count), err);
}
