/* `judge leaderboard`. */
#include "server/store/leaderboard.h"
#include "base/list.h"
#include "cli/command/commands.h"
#include "cli/remote/client.h"
#include "cli/terminal/table.h"
#include "cli/terminal/terminal.h"
#include "server/display/display.h"
#include "server/display/labels.h"

#include <inttypes.h>

/* What is shown of the server's answer, from which it borrows. */
struct shown_board {
    struct board_key key;
    const char *current_version;
    bool is_hidden;
    bool has_earlier_models;
    bool rejudge_due;
    bool has_par;
    struct score par;
    int64_t total;
    struct board_entry *entries;
    size_t entry_count;
    const char **devices;
    size_t device_count;
    struct board_key *boards; /* the problem's on this device, with only versions and models */
    size_t board_count;
};

static struct shown_board read_board(const cJSON *json)
{
    struct shown_board board = {
        .key = {json_string(json, "problem", ""), json_string(json, "device", ""),
                json_string(json, "model", ""), json_string(json, "version", "")},
        .current_version = json_string(json, "current_version", ""),
        .is_hidden = json_string_is(json, "privacy", board_privacy_names[BOARD_HIDDEN]),
        .has_earlier_models = cJSON_GetArraySize(json_member(json, "earlier_models")) > 0,
        .rejudge_due = json_is_true(json, "rejudge_due"),
        .total = json_integer(json, "total"),
    };
    const cJSON *item;

    /* A server of an earlier release lists only "versions". */
    const cJSON *boards = json_member(json, json_member(json, "boards") ? "boards" : "versions");

    board.has_par = score_from_json(json_member(json, "par"), &board.par);
    cJSON_ArrayForEach (item, json_member(json, "entries"))
        *APPEND(board.entries, board.entry_count) = board_entry_from_json(item);
    cJSON_ArrayForEach (item, json_member(json, "devices")) {
        if (cJSON_IsString(item))
            *APPEND(board.devices, board.device_count) = item->valuestring;
    }
    cJSON_ArrayForEach (item, boards)
        *APPEND(board.boards, board.board_count) = (struct board_key){
            .model = json_string(item, "model", ""), .version = json_string(item, "version", "")};
    return board;
}

static void print_entries(const struct shown_board *board)
{
    struct table table = {0};

    TABLE_ADD(&table, "rank", "user", "time", "submission");
    for (size_t i = 0; i < board->entry_count; i++) {
        const struct board_entry *entry = &board->entries[i];
        AUTO_FREE char *time = display_score(entry->score);

        TABLE_ADD(&table, number_label(entry->rank).text, entry->user ? entry->user : "(anonymous)",
                  time, number_label(entry->submission).text,
                  board->has_par && entry->score.value < board->par.value ? "beats par" : "");
    }
    table_print(&table, "");
}

static void print_other_boards(const struct shown_board *board)
{
    for (size_t i = 0; i < board->device_count; i++) {
        if (!string_equal(board->devices[i], board->key.device))
            print(STYLE_FAINT, "There is also a board for --device \"%s\"\n", board->devices[i]);
    }

    for (size_t i = 0; i < board->board_count; i++) {
        const struct board_key *other = &board->boards[i];
        bool same_model = string_equal(other->model, board->key.model);

        if (same_model && string_equal(other->version, board->key.version))
            continue;

        print(STYLE_FAINT, "There is also a board for");
        if (same_model || !string_equal(other->version, board->current_version))
            print(STYLE_FAINT, " --problem-version %s", other->version);
        if (other->model[0] && board->has_earlier_models)
            print(STYLE_FAINT, " --model %s", other->model);
        print(STYLE_PLAIN, "\n");
    }
}

static void print_board(const struct shown_board *board)
{
    AUTO_FREE char *par = board->has_par ? display_score(board->par) : NULL;
    int64_t unshown = board->total - (int64_t)board->entry_count;

    print(STYLE_BOLD, "%s on %s\n", board->key.problem, board->key.device);
    if (board->has_earlier_models)
        print(STYLE_PLAIN, "Timing model: %s\n", board->key.model);
    if (par)
        print(STYLE_PLAIN, "Par, the mark to beat: %s\n", par);

    if (board->is_hidden)
        print(STYLE_PLAIN, "An assignment keeps this leaderboard hidden.\n");
    else if (board->entry_count == 0)
        print(STYLE_PLAIN, "No accepted solutions yet.\n");
    else
        print_entries(board);
    if (unshown > 0)
        print(STYLE_FAINT, "and %" PRId64 " more\n", unshown);

    if (board->rejudge_due)
        print(STYLE_NOTICE,
              "The timing model has changed, so a rejudge is due. The staff start one with "
              "`judge rejudge -p %s`.\n",
              board->key.problem);
    print_other_boards(board);
}

bool command_leaderboard(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_JSON cJSON *answer = NULL;

    if (!client_open(&client, invocation, err))
        return false;

    AUTO_FREE char *problem = url_escape(invocation->operand);
    AUTO_FREE char *device = url_escape(option_value(invocation, OPTION_BOARD, ""));
    AUTO_FREE char *version = url_escape(option_value(invocation, OPTION_VERSION, ""));
    AUTO_FREE char *model = url_escape(option_value(invocation, OPTION_MODEL, ""));
    AUTO_FREE char *path = xformat("/api/problems/%s/leaderboard?device=%s&version=%s&model=%s",
                                   problem, device, version, model);

    if (!client_call(&client, path, NULL, &answer, err))
        return false;
    if (option_given(invocation, OPTION_JSON)) {
        print_json(answer);
        return true;
    }

    struct shown_board board = read_board(answer);
    print_board(&board);
    free(board.entries);
    free(board.devices);
    free(board.boards);
    return true;
}
