#include "server/store/pars.h"

static const struct row_field score_fields[] = {
    FIELD(struct score, value),
    CHOICE_FIELD(struct score, unit, score_unit_names),
    {0},
};

bool par_read(struct store *store, const struct problem *problem, const char *device,
              const char *model, struct score **out, struct error *err)
{
    return store_query(store,
                       "SELECT score AS value, unit FROM pars WHERE problem = ?1 AND device = ?2"
                       " AND problem_version = ?3 AND source = ?4 AND model = ?5",
                       VALUES(TEXT(problem_id(problem)), TEXT(device),
                              TEXT(problem_version(problem)), TEXT(problem_par(problem)),
                              TEXT(model)),
                       into_rows(score_fields, out, NULL), err);
}

bool par_write(struct store *store, const struct problem *problem, const struct result *result,
               struct error *err)
{
    return store_write(
        store,
        "REPLACE INTO pars"
        " (problem, device, problem_version, source, score, unit, model)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
        VALUES(TEXT(problem_id(problem)), TEXT(result->device.name), TEXT(problem_version(problem)),
               TEXT(problem_par(problem)), REAL(result->score->value),
               TEXT(score_unit_name(result->score->unit)), TEXT(result_model(result))),
        err);
}
