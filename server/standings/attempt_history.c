#include "server/standings/attempt_history.h"

#include "server/store/models.h"

/* With and without a problem the queries differ, so that each has an index that is in order. */
#define OF_USER " WHERE user_id = ?1 AND run IS NULL AND ?2 IS NULL"
#define OF_USER_AND_PROBLEM " WHERE user_id = ?1 AND run IS NULL AND problem = ?2"

#define LIST(condition)                                                                    \
    "SELECT s.id, problem, file_name, status, created_at, verdict, device, model,"         \
    " score IS NOT NULL AND model NOT IN " SQL_CURRENT_MODELS " AS outdated,"              \
    " score IS NOT NULL AS scored, score AS value, iif(score IS NULL, NULL,"               \
    "  (SELECT unit FROM boards WHERE problem = s.problem AND device = s.device)) AS unit" \
    " FROM submissions AS s" condition " AND s.id < ?3 ORDER BY s.id DESC LIMIT ?4"

#define COUNT(condition)                                                                  \
    "SELECT total(tries) AS attempts, total(scores) AS accepted, count(*) AS problems,"   \
    " total(scores > 0) AS solved FROM (SELECT count(*) AS tries, count(score) AS scores" \
    "  FROM submissions" condition " GROUP BY problem)"

#define BESIDE(nearest, side)                             \
    "SELECT " nearest "(other.id) FROM submissions AS s"  \
    " JOIN submissions AS other USING (user_id, problem)" \
    " WHERE s.id = ?1 AND other.run IS NULL AND other.id " side " ?1"

static const struct row_field entry_fields[] = {
    FIELD(struct history_entry, id),
    FIELD(struct history_entry, problem),
    FIELD(struct history_entry, file_name),
    CHOICE_FIELD(struct history_entry, status, submission_status_names),
    FIELD(struct history_entry, created_at),
    FIELD(struct history_entry, verdict),
    FIELD(struct history_entry, device),
    FIELD(struct history_entry, model),
    FIELD(struct history_entry, scored),
    FIELD(struct history_entry, outdated),
    FIELD(struct history_entry, score.value),
    CHOICE_FIELD(struct history_entry, score.unit, score_unit_names),
    FIELD(struct history_entry, has_best),
    FIELD(struct history_entry, best),
    {0},
};

static const struct row_field count_fields[] = {
    FIELD(struct history_counts, attempts),
    FIELD(struct history_counts, accepted),
    FIELD(struct history_counts, problems),
    FIELD(struct history_counts, solved),
    {0},
};

void history_free(struct attempt_history *history)
{
    free(history->entries);
}

bool history_read(struct request *request, const char *problem, int64_t limit,
                  struct attempt_history *out, struct error *err)
{
    int64_t before = INT64_MAX;

    /* One row more than was asked for tells whether there is a next page. */
    if (!request_query_integer(request, "before", 1, INT64_MAX, &before, err) ||
        !store_query(
            request->site->store, problem ? LIST(OF_USER_AND_PROBLEM) : LIST(OF_USER),
            VALUES(INTEGER(request->user.id), TEXT(problem), INTEGER(before), INTEGER(limit + 1)),
            into_rows(entry_fields, &out->entries, &out->count), err))
        return false;

    if (out->count > (size_t)limit) {
        out->count = (size_t)limit;
        out->next = out->entries[limit - 1].id;
    }
    return true;
}

cJSON *history_entry_to_json(const struct history_entry *entry)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "id", (double)entry->id);
    json_add_string(json, "problem", entry->problem);
    json_add_string(json, "file_name", entry->file_name);
    json_add_string(json, "status", submission_status_names[entry->status]);
    json_add_string(json, "created_at", entry->created_at);
    json_add_string(json, "verdict", entry->verdict);
    json_add_string(json, "device", entry->device);
    json_add(json, "score", entry->scored ? score_to_json(entry->score) : NULL);
    json_add_model(json, entry->model);
    cJSON_AddBoolToObject(json, "outdated", entry->outdated);
    return json;
}

struct history_entry history_entry_from_json(const cJSON *json)
{
    struct history_entry entry = {
        .id = json_integer(json, "id"),
        .problem = json_string(json, "problem", ""),
        .file_name = json_string(json, "file_name", ""),
        .status = json_choice(json, "status", submission_status_names, SUBMISSION_RUNNING),
        .created_at = json_string(json, "created_at", ""),
        .verdict = json_string(json, "verdict", NULL),
        .device = json_string(json, "device", NULL),
        .model = json_string(json, "model", ""),
        .outdated = json_is_true(json, "outdated"),
    };

    entry.scored = score_from_json(json_member(json, "score"), &entry.score);
    return entry;
}

cJSON *history_to_json(const struct attempt_history *history)
{
    cJSON *json = cJSON_CreateObject();
    cJSON *entries = cJSON_AddArrayToObject(json, "submissions");

    for (size_t i = 0; i < history->count; i++)
        cJSON_AddItemToArray(entries, history_entry_to_json(&history->entries[i]));
    json_add_nonzero(json, "next", history->next);
    return json;
}

bool history_count(struct request *request, const char *problem, struct history_counts *out,
                   struct error *err)
{
    return store_query(request->site->store, problem ? COUNT(OF_USER_AND_PROBLEM) : COUNT(OF_USER),
                       VALUES(INTEGER(request->user.id), TEXT(problem)),
                       into_row(count_fields, out), err);
}

bool history_read_progress(struct request *request, const struct board_key *key, int64_t limit,
                           struct attempt_history *out, struct error *err)
{
    return store_query(request->site->store,
                       "SELECT *, value IS NOT NULL AS scored, best IS NOT NULL AS has_best FROM"
                       " (SELECT id, verdict, score AS value, min(score) OVER (ORDER BY id) AS best"
                       "  FROM submissions" OF_USER_AND_PROBLEM " AND device = ?3 AND model = ?4"
                       "  ORDER BY id DESC LIMIT ?5) ORDER BY id",
                       VALUES(INTEGER(request->user.id), TEXT(key->problem), TEXT(key->device),
                              TEXT(key->model), INTEGER(limit)),
                       into_rows(entry_fields, &out->entries, &out->count), err);
}

bool history_read_choices(struct request *request, const char *problem, struct selection *selection,
                          struct error *err)
{
    if (!selection_read_boards(selection, request->site->store,
                               "SELECT DISTINCT device, iif(score IS NULL, '', model) AS model"
                               " FROM submissions" OF_USER_AND_PROBLEM
                               " AND device != '' ORDER BY 1, 2",
                               VALUES(INTEGER(request->user.id), TEXT(problem)), err))
        return false;

    selection->rejudge_due = selection->earlier_model_count > 0;
    return true;
}

bool history_find_neighbours(struct store *store, int64_t id, int64_t *previous, int64_t *next,
                             struct error *err)
{
    const struct value *values = VALUES(INTEGER(id));

    return store_query(store, BESIDE("max", "<"), values, into_integer(previous), err) &&
           store_query(store, BESIDE("min", ">"), values, into_integer(next), err);
}
