#include "server/standings/problem_board.h"

#include "server/solving/resources.h"
#include "server/store/baselines.h"
#include "server/store/models.h"

#include <stdlib.h>

bool problem_board_read(struct request *request, int64_t limit, struct problem_board *out,
                        struct error *err)
{
    struct store *store = request->site->store;
    struct leaderboard *leaderboard = &out->leaderboard;
    struct selection *selection = &out->selection;
    const char *version = selection_asked(request, "version");
    bool names_model = selection_asked(request, "model");

    if (!resource_problem(request, request->parameter, &out->problem, err) ||
        !resource_offset(request, &out->offset, err))
        return false;

    *selection = selection_of_query(request);
    out->version = version ? version : problem_version(out->problem);
    out->is_current = string_equal(out->version, problem_version(out->problem));

    /* An earlier version may never have been graded under the present model. */
    struct board_key key = {problem_id(out->problem), selection->device, selection->model,
                            out->version};
    if (!out->is_current && !names_model &&
        !leaderboard_find_model(store, &key, &out->last_model, err))
        return false;
    if (out->last_model)
        key.model = selection->model = out->last_model;

    if (!leaderboard_read(store, &key, &request->user, out->offset, limit, leaderboard, err))
        return false;
    if (!leaderboard->shown && (!out->is_current || model_is_outdated(key.model)))
        return fail_request(request, MHD_HTTP_NOT_FOUND, err,
                            "%s has no leaderboard for the version \"%.40s\" on this device%s",
                            key.problem, key.version, names_model ? " and model" : "");

    selection_add_boards(selection, leaderboard->boards, leaderboard->board_count);
    if (selection->earlier_model_count > 0 &&
        !outdated_at_problem(store, key.problem, &selection->rejudge_due, err))
        return false;
    return !out->is_current || par_read(store, out->problem, key.device, key.model, &out->par, err);
}

void problem_board_free(struct problem_board *board)
{
    selection_free(&board->selection);
    leaderboard_free(&board->leaderboard);
    free(board->par);
    free(board->last_model);
}

/* Whether a query reaches that one of the problem's boards by its `version` alone. */
static bool stands_for_version(const struct problem_board *board, const struct board *listed)
{
    const struct board_key *key = &listed->key;

    if (string_equal(key->version, problem_version(board->problem)))
        return !model_is_outdated(key->model);

    for (const struct board *newer = board->leaderboard.boards; newer < listed; newer++) {
        if (string_equal(newer->key.device, key->device) &&
            string_equal(newer->key.version, key->version))
            return false;
    }
    return true;
}

/* Those on the device: all of them, or one for each version. */
static cJSON *boards_to_json(const struct problem_board *board, bool by_version)
{
    cJSON *list = cJSON_CreateArray();

    for (size_t i = 0; i < board->leaderboard.board_count; i++) {
        const struct board *listed = &board->leaderboard.boards[i];

        if (!string_equal(listed->key.device, board->selection.device) ||
            (by_version && !stands_for_version(board, listed)))
            continue;

        cJSON *json = json_append_object(list);
        json_add_string(json, "version", listed->key.version);
        json_add_model(json, listed->key.model);
        json_add_string(json, "started_at", listed->started_at);
        json_add_number(json, "total", (double)listed->total);
    }
    return list;
}

cJSON *problem_board_to_json(const struct problem_board *board)
{
    const struct leaderboard *leaderboard = &board->leaderboard;
    cJSON *json = cJSON_CreateObject();

    json_add_string(json, "problem", problem_id(board->problem));
    json_add_string(json, "device", board->selection.device);
    json_add_model(json, board->selection.model);
    json_add_string(json, "version", board->version);
    selection_add_devices(json, &board->selection);
    json_add(json, "boards", boards_to_json(board, false));
    json_add_number(json, "total", (double)leaderboard->scores->count);

    cJSON *entries = cJSON_AddArrayToObject(json, "entries");
    for (size_t i = 0; i < leaderboard->entry_count; i++)
        cJSON_AddItemToArray(entries, board_entry_to_json(&leaderboard->entries[i]));

    json_add_string(json, "privacy", board_privacy_names[leaderboard->privacy]);
    json_add(json, "own", leaderboard->own ? board_entry_to_json(leaderboard->own) : NULL);
    selection_add_earlier_models(json, &board->selection);
    json_add(json, "versions", boards_to_json(board, true));
    json_add_string(json, "current_version", problem_version(board->problem));
    json_add(json, "par", board->par ? score_to_json(*board->par) : NULL);
    return json;
}
