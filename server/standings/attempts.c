#include "server/standings/attempts.h"

#include "server/store/models.h"

/* With and without a problem the queries differ, so that each has an index that is in order. */
#define OF_USER " WHERE user_id = ?1 AND run IS NULL AND ?2 IS NULL"
#define OF_USER_AND_PROBLEM " WHERE user_id = ?1 AND run IS NULL AND problem = ?2"

#define LIST(condition)                                                                    \
    "SELECT s.id, problem, file_name, status, created_at, verdict, device, score,"         \
    " nullif(model, '') AS model, iif(score IS NULL, NULL,"                                \
    "  (SELECT unit FROM boards WHERE problem = s.problem AND device = s.device)) AS unit" \
    " FROM submissions AS s" condition " AND s.id < ?3 ORDER BY s.id DESC LIMIT ?4"

#define COUNT(condition)                                                                  \
    "SELECT total(tries) AS attempts, total(scores) AS accepted, count(*) AS problems,"   \
    " total(scores > 0) AS solved FROM (SELECT count(*) AS tries, count(score) AS scores" \
    "  FROM submissions" condition " GROUP BY problem)"

/* Folds the columns score and unit into the API's score. */
static void fold_score(cJSON *row)
{
    AUTO_JSON cJSON *unit = cJSON_DetachItemFromObjectCaseSensitive(row, "unit");

    if (!cJSON_IsNumber(json_member(row, "score")))
        return;

    cJSON *score = cJSON_CreateObject();
    json_add_number(score, "value", json_number(row, "score", 0));
    json_add_string(score, "unit", cJSON_GetStringValue(unit));
    json_set(row, "score", score);
}

bool attempts_read(struct store *store, const struct attempt_slice *slice, cJSON **out,
                   struct error *err)
{
    cJSON *rows;
    cJSON *row;

    /* One row more than was asked for tells whether there is a next slice. */
    if (!store_read(store, slice->problem ? LIST(OF_USER_AND_PROBLEM) : LIST(OF_USER),
                    VALUES(INTEGER(slice->user_id), TEXT(slice->problem), INTEGER(slice->before),
                           INTEGER(slice->limit + 1)),
                    &rows, err))
        return false;

    AUTO_JSON cJSON *extra = cJSON_DetachItemFromArray(rows, (int)slice->limit);
    const cJSON *last = cJSON_GetArrayItem(rows, (int)slice->limit - 1);

    cJSON_ArrayForEach (row, rows) {
        bool scored = cJSON_IsNumber(json_member(row, "score"));

        cJSON_AddBoolToObject(row, "outdated",
                              scored && model_is_outdated(json_string(row, "model", "")));
        fold_score(row);
    }

    *out = cJSON_CreateObject();
    cJSON_AddItemToObject(*out, "submissions", rows);
    cJSON_AddItemToObject(
        *out, "next", extra ? cJSON_CreateNumber(json_number(last, "id", 0)) : cJSON_CreateNull());
    return true;
}

bool attempts_count(struct store *store, const struct attempt_slice *slice, cJSON **out,
                    struct error *err)
{
    return store_read_one(store, slice->problem ? COUNT(OF_USER_AND_PROBLEM) : COUNT(OF_USER),
                          VALUES(INTEGER(slice->user_id), TEXT(slice->problem)), out, err);
}

bool attempts_read_progress(struct store *store, const struct attempt_slice *slice,
                            const char *device, const char *model, cJSON **out, struct error *err)
{
    return store_read(
        store,
        "SELECT * FROM (SELECT id, verdict, score, min(score) OVER (ORDER BY id) AS best"
        "  FROM submissions" OF_USER_AND_PROBLEM " AND device = ?3 AND model = ?4"
        "  ORDER BY id DESC LIMIT ?5) ORDER BY id",
        VALUES(INTEGER(slice->user_id), TEXT(slice->problem), TEXT(device), TEXT(model),
               INTEGER(slice->limit)),
        out, err);
}

bool attempts_read_devices(struct store *store, const struct attempt_slice *slice, cJSON **out,
                           struct error *err)
{
    AUTO_JSON cJSON *rows = NULL;
    const cJSON *row;

    if (!store_read(store,
                    "SELECT DISTINCT device FROM submissions" OF_USER_AND_PROBLEM
                    " AND device != '' ORDER BY device",
                    VALUES(INTEGER(slice->user_id), TEXT(slice->problem)), &rows, err))
        return false;

    *out = cJSON_CreateArray();
    cJSON_ArrayForEach (row, rows)
        cJSON_AddItemToArray(*out, cJSON_CreateString(json_string(row, "device", "")));
    return true;
}

bool attempts_read_models(struct store *store, const struct attempt_slice *slice,
                          const char *device, cJSON **out, struct error *err)
{
    return store_read(store,
                      "SELECT DISTINCT model FROM submissions" OF_USER_AND_PROBLEM
                      " AND device = ?3 AND score IS NOT NULL ORDER BY model",
                      VALUES(INTEGER(slice->user_id), TEXT(slice->problem), TEXT(device)), out,
                      err);
}

bool attempts_find_neighbours(struct store *store, int64_t id, int64_t *previous, int64_t *next,
                              struct error *err)
{
    AUTO_JSON cJSON *row = NULL;

    if (!store_read_one(store,
                        "SELECT max(other.id) FILTER (WHERE other.id < ?1) AS previous,"
                        " min(other.id) FILTER (WHERE other.id > ?1) AS next"
                        " FROM submissions AS s JOIN submissions AS other USING (user_id, problem)"
                        " WHERE s.id = ?1 AND other.run IS NULL",
                        VALUES(INTEGER(id)), &row, err))
        return false;

    *previous = row_integer(row, "previous");
    *next = row_integer(row, "next");
    return true;
}
