#include "server/store/earlier_results.h"

static const struct row_field fields[] = {
    FIELD(struct earlier_result, rejudge),
    FIELD(struct earlier_result, replaced_at),
    FIELD(struct earlier_result, stored),
    {0},
};

bool earlier_results_read(struct store *store, int64_t submission_id, struct earlier_results *out,
                          struct error *err)
{
    if (!store_query(store,
                     "SELECT id AS rejudge, closed_at AS replaced_at, result AS stored"
                     " FROM earlier_results JOIN rejudges ON id = rejudge_id"
                     " WHERE submission_id = ?1 ORDER BY closed_at DESC",
                     VALUES(INTEGER(submission_id)), into_rows(fields, &out->items, &out->count),
                     err))
        return false;

    for (size_t i = 0; i < out->count; i++) {
        if (!result_parse(out->items[i].stored, &out->items[i].result, err))
            return false;
    }
    return true;
}

void earlier_results_free(struct earlier_results *earlier)
{
    for (size_t i = 0; i < earlier->count; i++)
        result_free(earlier->items[i].result);
    free(earlier->items);
}

cJSON *earlier_results_to_json(const struct earlier_results *earlier)
{
    cJSON *list = cJSON_CreateArray();

    for (size_t i = 0; i < earlier->count; i++) {
        cJSON *json = json_append_object(list);

        json_add_number(json, "rejudge", (double)earlier->items[i].rejudge);
        json_add_string(json, "replaced_at", earlier->items[i].replaced_at);
        json_add(json, "result", result_to_json(earlier->items[i].result));
    }
    return list;
}
