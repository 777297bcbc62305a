/* `judge status` and `judge history`: submissions that were made earlier. */
#include "base/memory.h"
#include "base/text.h"
#include "cli/command/commands.h"
#include "cli/remote/follow.h"
#include "cli/terminal/table.h"
#include "cli/terminal/terminal.h"
#include "server/display/display.h"
#include "server/display/labels.h"
#include "server/standings/attempt_history.h"

#include <inttypes.h>

#define USUAL_COUNT 20
#define MOST_COUNT 100000
#define PAGE_COUNT 100

static bool parse_id(const char *typed, int64_t *out, struct error *err)
{
    return string_to_integer(typed + (typed[0] == '#'), 1, INT64_MAX, out) ||
           fail_input(err, "\"%s\" is not a submission's number; `judge history` lists them",
                      typed);
}

bool command_status(struct invocation *invocation, struct error *err)
{
    AUTO_CLIENT struct client client = {0};
    AUTO_FOLLOWED struct followed followed = {0};
    int64_t id;

    if (!parse_id(invocation->operand, &id, err) || !client_open(&client, invocation, err))
        return false;

    AUTO_FREE char *path = xformat("/api/submissions/%" PRId64, id);
    if (!client_call(&client, path, NULL, &followed.answer, err) ||
        !followed_read(&followed, err) ||
        (option_given(invocation, OPTION_WAIT) &&
         !follow_until_done(&client, invocation, &followed, err)))
        return false;

    if (!option_given(invocation, OPTION_JSON)) {
        const struct submission *stored = followed.state.stored;
        AUTO_FREE char *time = display_time(stored->created_at);
        AUTO_FREE char *url = follow_url(&client, &followed);

        print(STYLE_FAINT, "%s for %s, by %s at %s: %s\n", stored->file_name, stored->problem,
              stored->user, time, url);
    }
    follow_report(invocation, &followed, NULL);
    return true;
}

/* Appends one page to `rows`, and moves `before` on to the next page, or to 0 after the last. */
static bool fetch_page(struct client *client, const char *problem, int count, int64_t *before,
                       cJSON *rows, struct error *err)
{
    AUTO_FREE char *escaped = url_escape(problem);
    AUTO_TEXT struct text path = {0};
    AUTO_JSON cJSON *page = NULL;
    const cJSON *row;

    text_format(&path, "/api/submissions?limit=%d", count < PAGE_COUNT ? count : PAGE_COUNT);
    if (problem[0])
        text_format(&path, "&problem=%s", escaped);
    if (*before)
        text_format(&path, "&before=%" PRId64, *before);
    if (!client_call(client, text_string(&path), NULL, &page, err))
        return false;

    const cJSON *found = json_member(page, "submissions");
    int64_t next = cJSON_GetArraySize(found) > 0 ? json_integer(page, "next") : 0;

    cJSON_ArrayForEach (row, found)
        cJSON_AddItemToArray(rows, cJSON_Duplicate(row, true));
    *before = next > 0 ? next : 0;
    return true;
}

static void add_row(struct table *table, const struct history_entry *entry)
{
    const char *state = entry->verdict ? entry->verdict : submission_status_names[entry->status];
    AUTO_FREE char *words = string_replace(state, "_", " ");
    AUTO_FREE char *when = display_time(entry->created_at);
    AUTO_FREE char *time = entry->scored ? display_score(entry->score) : NULL;
    AUTO_TEXT struct text device = {0};

    text_add(&device, entry->device ? entry->device : "");
    if (entry->outdated)
        text_format(&device, " (earlier model %s)", entry->model);
    TABLE_ADD(table, number_label(entry->id).text, when, entry->problem, entry->file_name, words,
              time, text_string(&device));
}

static void print_rows(const cJSON *rows)
{
    struct table table = {0};
    const cJSON *row;

    TABLE_ADD(&table, "id", "submitted", "problem", "file", "verdict", "time", "device");
    cJSON_ArrayForEach (row, rows) {
        struct history_entry entry = history_entry_from_json(row);

        add_row(&table, &entry);
    }
    table_print(&table, "");
}

bool command_history(struct invocation *invocation, struct error *err)
{
    const char *problem = option_value(invocation, OPTION_FILTER, "");
    const char *start = option_value(invocation, OPTION_BEFORE, NULL);
    AUTO_CLIENT struct client client = {0};
    AUTO_JSON cJSON *history = cJSON_CreateObject();
    cJSON *rows = cJSON_AddArrayToObject(history, "submissions");
    int count = USUAL_COUNT;
    int64_t before = 0;

    if (!option_count(invocation, OPTION_LIMIT, MOST_COUNT, &count, err) ||
        (start && !parse_id(start, &before, err)) || !client_open(&client, invocation, err))
        return false;

    do {
        if (!fetch_page(&client, problem, count - cJSON_GetArraySize(rows), &before, rows, err))
            return false;
    } while (before && cJSON_GetArraySize(rows) < count);

    if (option_given(invocation, OPTION_JSON)) {
        json_add_nonzero(history, "next", before);
        print_json(history);
    } else if (cJSON_GetArraySize(rows) == 0) {
        print(STYLE_PLAIN, "No submissions. `judge submit FILE` makes one.\n");
    } else {
        print_rows(rows);
        if (before)
            print_note("There are older ones: add --before %" PRId64, before);
    }
    return true;
}
