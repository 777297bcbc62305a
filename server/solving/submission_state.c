#include "server/solving/submission_state.h"

#include "base/memory.h"
#include "server/display/display.h"

#include <inttypes.h>

void submission_state_free(struct submission_state *state)
{
    submission_free(&state->stored);
    free(state->standing);
    free(state->no_worker);
    free(state->revision);
    *state = (struct submission_state){0};
}

cJSON *submission_state_to_json(const struct submission_state *state)
{
    const struct submission *stored = state->stored;
    cJSON *json = cJSON_CreateObject();

    json_add_number(json, "id", (double)stored->id);
    json_add_string(json, "user", stored->user);
    json_add_string(json, "problem", stored->problem);
    json_add_string(json, "file_name", stored->file_name);
    json_add_string(json, "status", submission_status_names[stored->status]);
    json_add_string(json, "created_at", stored->created_at);
    json_add_string(json, "finished_at", stored->finished_at);
    json_add(json, "run", stored->run ? sizes_to_json(stored->run) : NULL);
    json_add(json, "result", stored->result ? result_to_json(stored->result) : NULL);
    json_add_nonzero(json, "queue_position", stored->queue_position);
    standing_add_json(json, state->standing);
    json_add(json, "progress",
             state->progress.stage[0] ? progress_to_json(&state->progress) : NULL);
    json_add_string(json, "no_worker", state->no_worker);
    json_add_string(json, "revision", state->revision);
    return json;
}

bool submission_state_from_json(const cJSON *json, struct submission_state *out, struct error *err)
{
    enum submission_status status =
        json_choice(json, "status", submission_status_names, SUBMISSION_RUNNING);
    const char *no_worker = json_string(json, "no_worker", NULL);
    struct result *result = NULL;

    if (status == SUBMISSION_DONE && !result_from_json(json_member(json, "result"), &result, err))
        return fail_within(err, "cannot show the submission");

    *out = (struct submission_state){
        .stored = xcalloc(1, sizeof *out->stored),
        .standing = standing_from_json(json),
        .progress = progress_from_json(json_member(json, "progress")),
        .no_worker = no_worker ? xstrdup(no_worker) : NULL,
        .revision = xstrdup(json_string(json, "revision", "")),
    };
    *out->stored = (struct submission){
        .id = json_integer(json, "id"),
        .user = json_string(json, "user", ""),
        .problem = json_string(json, "problem", ""),
        .file_name = json_string(json, "file_name", ""),
        .status = status,
        .created_at = json_string(json, "created_at", ""),
        .finished_at = json_string(json, "finished_at", NULL),
        .queue_position = json_integer(json, "queue_position"),
        .run = sizes_read_run(json_member(json, "run")),
        .result = result,
    };
    return true;
}

char *submission_describe_wait(const struct submission_state *state)
{
    if (state->no_worker)
        return xstrdup(state->no_worker);
    if (state->stored->status == SUBMISSION_QUEUED)
        return xformat("Queued, number %s in line",
                       count_label((uint64_t)state->stored->queue_position).text);
    return display_progress(&state->progress);
}

char *submission_describe_rank(const struct submission_state *state)
{
    const struct standing *standing = state->standing;
    struct text text = {0};

    if (!standing || standing->total == 0)
        return NULL;

    text_format(&text, "%s of %s", count_label((uint64_t)standing->rank).text,
                count_label((uint64_t)standing->total).text);
    if (standing->outdated)
        text_format(&text, " under the earlier timing model %s", standing->model);

    if (standing->best.submission != state->stored->id) {
        AUTO_FREE char *score = display_score(standing->best.score);

        text_format(&text, " (the board keeps submission %" PRId64 ": %s, rank %s)",
                    standing->best.submission, score,
                    count_label((uint64_t)standing->best.rank).text);
    }
    return text_take(&text);
}
