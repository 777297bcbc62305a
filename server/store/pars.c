#include "server/store/pars.h"

#include "server/store/models.h"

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

bool par_write(struct store *store, const struct problem *problem, const cJSON *result,
               struct error *err)
{
    const char *device = json_string(json_member(result, "device"), "name", "");
    const cJSON *score = json_member(result, "score");

    return store_write(store,
                       "REPLACE INTO pars"
                       " (problem, device, problem_version, source, score, unit, model)"
                       " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
                       VALUES(TEXT(problem_id(problem)), TEXT(device),
                              TEXT(problem_version(problem)), TEXT(problem_par(problem)),
                              REAL(json_number(score, "value", 0)),
                              TEXT(json_string(score, "unit", "")), TEXT(model_of_result(result))),
                       NULL, err);
}
