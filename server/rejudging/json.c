#include "server/rejudging/json.h"

#include "base/text.h"

cJSON *rejudge_to_json(const struct rejudge *rejudge)
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "id", (double)rejudge->id);
    json_add_string(json, "kind", rejudge->kind);
    json_add_string(json, "subject", rejudge->subject);
    json_add_string(json, "user", rejudge->user);
    json_add_string(json, "status", rejudge_status_names[rejudge->status]);
    json_add_string(json, "created_at", rejudge->created_at);
    json_add_string(json, "closed_at", rejudge->closed_at);
    json_add_number(json, "total", rejudge->total);

    cJSON *counts = cJSON_AddObjectToObject(json, "counts");
    json_add_number(counts, "done", rejudge->done);
    json_add_number(counts, "verdicts", rejudge->verdicts);
    json_add_number(counts, "scores", rejudge->scores);
    json_add_number(counts, "models", rejudge->models);
    json_add_number(counts, "failed", rejudge->failed);
    return json;
}

struct rejudge rejudge_from_json(const cJSON *json)
{
    const cJSON *counts = json_member(json, "counts");

    return (struct rejudge){
        .id = json_integer(json, "id"),
        .kind = json_string(json, "kind", ""),
        .subject = json_string(json, "subject", ""),
        .user = json_string(json, "user", ""),
        .status = json_choice(json, "status", rejudge_status_names, REJUDGE_READY),
        .created_at = json_string(json, "created_at", ""),
        .closed_at = json_string(json, "closed_at", NULL),
        .total = (int)json_integer(json, "total"),
        .done = (int)json_integer(counts, "done"),
        .verdicts = (int)json_integer(counts, "verdicts"),
        .scores = (int)json_integer(counts, "scores"),
        .models = (int)json_integer(counts, "models"),
        .failed = (int)json_integer(counts, "failed"),
    };
}

cJSON *change_side_to_json(const struct change_side *side)
{
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "verdict", side->verdict);
    json_add_string(json, "device", side->device);
    json_add_string(json, "model", side->model);
    json_add(json, "score", side->has_score ? score_to_json(side->score) : NULL);
    return json;
}

cJSON *change_to_json(const struct rejudge_change *change,
                      cJSON *(*write)(const struct change_side *side))
{
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "submission", (double)change->submission);
    json_add_string(json, "user", change->user);
    json_add_string(json, "problem", change->problem);
    json_add_string(json, "change", change_kind_names[change->kind]);
    json_add(json, "before", write(&change->before));
    json_add(json, "after", write(&change->after));
    json_add_string(json, "message", change->message);
    return json;
}

static struct change_side side_from_json(const cJSON *json)
{
    struct change_side side = {json_string(json, "verdict", ""), json_string(json, "device", ""),
                               json_string(json, "model", NULL)};

    side.has_score = score_from_json(json_member(json, "score"), &side.score);
    return side;
}

struct rejudge_change change_from_json(const cJSON *json)
{
    return (struct rejudge_change){
        .submission = json_integer(json, "submission"),
        .user = json_string(json, "user", ""),
        .problem = json_string(json, "problem", ""),
        .kind = json_choice(json, "change", change_kind_names, CHANGE_VERDICT),
        .before = side_from_json(json_member(json, "before")),
        .after = side_from_json(json_member(json, "after")),
        .message = json_string(json, "message", ""),
    };
}

cJSON *outdated_to_json(const struct outdated_count *counts, size_t count)
{
    cJSON *models = cJSON_CreateArray();

    for (size_t i = 0; i < count;) {
        const char *model = counts[i].model;
        cJSON *json = json_append_object(models);
        cJSON *problems = cJSON_CreateArray();
        int total = 0;

        for (; i < count && string_equal(counts[i].model, model); i++) {
            cJSON *problem = json_append_object(problems);

            json_add_string(problem, "problem", counts[i].problem);
            json_add_number(problem, "submissions", counts[i].submissions);
            total += counts[i].submissions;
        }
        json_add_string(json, "model", model);
        json_add_number(json, "submissions", total);
        json_add(json, "problems", problems);
    }
    return models;
}
