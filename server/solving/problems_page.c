/* The list of problems, narrowed by the query's `q`, `tag` and `difficulty`. */
#include "base/memory.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/solving/handlers.h"
#include "server/store/models.h"
#include "server/store/revisions.h"
#include "server/store/submissions.h"

#include <string.h>

static const char *query_of(const struct request *request, const char *name)
{
    const char *value = request_query(request, name);

    return value ? value : "";
}

/* Adds it once, in alphabetical order, to the options of a <select>. */
static void add_choice(cJSON *choices, const char *name, const char *chosen)
{
    const cJSON *listed;
    int position = 0;

    cJSON_ArrayForEach (listed, choices) {
        int order = strcmp(json_string(listed, "name", ""), name);

        if (order == 0)
            return;
        position += order < 0;
    }

    cJSON *choice = cJSON_CreateObject();
    json_add_string(choice, "name", name);
    cJSON_AddBoolToObject(choice, "chosen", string_equal(name, chosen));
    cJSON_InsertItemInArray(choices, position, choice);
}

static bool has_every_word(const char *text, const char *words)
{
    AUTO_FREE char *copy = xstrdup(words);
    char *rest = copy;

    for (const char *word; (word = strsep(&rest, " "));) {
        if (!strcasestr(text, word))
            return false;
    }
    return true;
}

/* Offers the problem's tags and difficulty as choices, and says whether the query admits it. */
static bool consider(const struct request *request, cJSON *problem, cJSON *tags, cJSON *levels)
{
    const char *wanted_tag = query_of(request, "tag");
    const char *wanted_level = query_of(request, "difficulty");
    const char *level = json_string(problem, "difficulty", "");
    bool has_tag = !wanted_tag[0];
    AUTO_TEXT struct text words = {0};
    const cJSON *tag;

    text_format(&words, "%s %s", json_string(problem, "id", ""), json_string(problem, "title", ""));
    cJSON_ArrayForEach (tag, json_member(problem, "tags")) {
        add_choice(tags, tag->valuestring, wanted_tag);
        has_tag |= string_equal(tag->valuestring, wanted_tag);
        text_format(&words, " %s", tag->valuestring);
    }
    if (level[0])
        add_choice(levels, level, wanted_level);

    return has_tag && (!wanted_level[0] || string_equal(level, wanted_level)) &&
           has_every_word(words.data, query_of(request, "q"));
}

/* True if it is solved. */
static bool add_mark(cJSON *problem, const struct tried_problem *tried, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (json_string_is(problem, "id", tried[i].problem)) {
            cJSON_AddTrueToObject(problem, tried[i].solved ? "solved" : "tried");
            return tried[i].solved;
        }
    }
    return false;
}

bool page_problems(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Problems", NULL);
    AUTO_JSON cJSON *all = display_problems(request->library);
    AUTO_FREE struct tried_problem *tried = NULL;
    size_t tried_count = 0;
    cJSON *shown = cJSON_AddArrayToObject(view, "problems");
    cJSON *tags = cJSON_AddArrayToObject(view, "tag_choices");
    cJSON *levels = cJSON_AddArrayToObject(view, "level_choices");
    cJSON *problem;
    int solved = 0;
    int64_t refused = 0;
    bool rejudge_due = false;
    bool manages = request->user.role >= ROLE_INSTRUCTOR;

    if (manages && !revisions_count_refused(request->site->store, &refused, err))
        return false;
    if (manages && !outdated_in_library(request->site->store, request->library, &rejudge_due, err))
        return false;
    if (request->user.id &&
        !submissions_tried(request->site->store, &request->user, &tried, &tried_count, err))
        return false;

    cJSON_ArrayForEach (problem, all) {
        solved += add_mark(problem, tried, tried_count);
        if (consider(request, problem, tags, levels))
            cJSON_AddItemReferenceToArray(shown, problem);
    }

    cJSON_AddBoolToObject(view, "manages", manages);
    cJSON_AddBoolToObject(view, "rejudge_due", rejudge_due);
    json_add_number(view, "refused", (double)refused);
    json_add_string(view, "search", query_of(request, "q"));
    json_add_number(view, "total", cJSON_GetArraySize(all));
    json_add_number(view, "solved_count", solved);
    return page_respond(request, "problems", view, err);
}
