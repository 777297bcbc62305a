/* The list of problems, narrowed by the query's `q`, `tag` and `difficulty`. */
#include "base/list.h"
#include "runner/problem/description.h"
#include "server/http/page.h"
#include "server/solving/handlers.h"
#include "server/store/models.h"
#include "server/store/revisions.h"
#include "server/store/submissions.h"

#include <string.h>

/* The options of a <select>, in any order and with repeats. */
struct choices {
    const char **names;
    size_t count;
};

/* Lists each once, in alphabetical order, and frees the choices. */
static void add_choices(cJSON *view, const char *key, struct choices choices, const char *chosen)
{
    cJSON *rows = cJSON_AddArrayToObject(view, key);

    if (choices.count > 0)
        qsort(choices.names, choices.count, sizeof *choices.names, string_compare);
    for (size_t i = 0; i < choices.count; i++) {
        if (i > 0 && string_equal(choices.names[i], choices.names[i - 1]))
            continue;

        cJSON *row = json_append_object(rows);
        json_add_string(row, "name", choices.names[i]);
        cJSON_AddBoolToObject(row, "chosen", string_equal(choices.names[i], chosen));
    }
    free(choices.names);
}

static void add_filters(cJSON *view, const struct request *request, const struct problem_list *all)
{
    struct choices tags = {0};
    struct choices levels = {0};

    for (size_t i = 0; i < all->count; i++) {
        const struct problem_summary *problem = &all->items[i];

        for (size_t j = 0; j < problem->tag_count; j++)
            *APPEND(tags.names, tags.count) = problem->tags[j];
        if (problem->difficulty && problem->difficulty[0])
            *APPEND(levels.names, levels.count) = problem->difficulty;
    }

    add_choices(view, "tag_choices", tags, request_query_string(request, "tag"));
    add_choices(view, "level_choices", levels, request_query_string(request, "difficulty"));
    json_add_string(view, "search", request_query_string(request, "q"));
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

static bool is_wanted(const struct request *request, const struct problem_summary *problem)
{
    const char *tag = request_query_string(request, "tag");
    const char *level = request_query_string(request, "difficulty");
    bool has_tag = !tag[0];
    AUTO_TEXT struct text words = {0};

    text_format(&words, "%s %s", problem->id, problem->title);
    for (size_t i = 0; i < problem->tag_count; i++) {
        has_tag |= string_equal(problem->tags[i], tag);
        text_format(&words, " %s", problem->tags[i]);
    }

    return has_tag &&
           (!level[0] || (problem->difficulty && string_equal(problem->difficulty, level))) &&
           has_every_word(words.data, request_query_string(request, "q"));
}

static bool add_problems(cJSON *view, struct request *request, const struct problem_list *all,
                         struct error *err)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "problems");
    AUTO_FREE struct tried_problem *tried = NULL;
    size_t tried_count = 0;
    int solved = 0;

    if (request->user.id &&
        !submissions_tried(request->site->store, &request->user, &tried, &tried_count, err))
        return false;

    for (size_t i = 0; i < all->count; i++) {
        const struct tried_problem *own = NULL;

        for (size_t j = 0; j < tried_count && !own; j++)
            own = string_equal(tried[j].problem, all->items[i].id) ? &tried[j] : NULL;
        solved += own && own->solved;
        if (!is_wanted(request, &all->items[i]))
            continue;

        cJSON *row = problem_summary_to_json(&all->items[i]);
        if (own)
            cJSON_AddTrueToObject(row, own->solved ? "solved" : "tried");
        cJSON_AddItemToArray(rows, row);
    }

    json_add_number(view, "total", (double)all->count);
    json_add_number(view, "solved_count", solved);
    return true;
}

bool page_problems(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *view = page_view(request, "Problems");
    AUTO_PROBLEM_LIST struct problem_list all = library_list(request->library);
    int64_t refused = 0;
    bool rejudge_due = false;
    bool manages = request->user.role >= ROLE_INSTRUCTOR;

    if (manages && !revisions_count_refused(request->site->store, &refused, err))
        return false;
    if (manages && !outdated_in_library(request->site->store, request->library, &rejudge_due, err))
        return false;

    cJSON_AddBoolToObject(view, "manages", manages);
    cJSON_AddBoolToObject(view, "rejudge_due", rejudge_due);
    json_add_number(view, "refused", (double)refused);
    add_filters(view, request, &all);
    return add_problems(view, request, &all, err) && page_respond(request, "problems", view, err);
}
