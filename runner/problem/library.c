#include "runner/problem/library.h"

#include "base/file.h"
#include "base/list.h"
#include "base/paths.h"

#include <string.h>

struct broken_problem {
    char *id;
    char *error;
};

struct library {
    struct problem **problems;
    size_t count;
    struct broken_problem *broken;
    size_t broken_count;
    bool borrows;
};

/* Where the id is, or belongs. */
static size_t position_of(const struct library *library, const char *id)
{
    size_t at = 0;

    while (at < library->count && strcmp(problem_id(library->problems[at]), id) < 0)
        at++;
    return at;
}

const struct problem *library_get(const struct library *library, const char *id)
{
    size_t at = position_of(library, id);

    if (at == library->count || !string_equal(problem_id(library->problems[at]), id))
        return NULL;
    return library->problems[at];
}

void library_drop(struct library *library, const char *id)
{
    size_t at = position_of(library, id);

    if (!library_get(library, id))
        return;

    if (!library->borrows)
        problem_free(library->problems[at]);
    memmove(library->problems + at, library->problems + at + 1,
            (--library->count - at) * sizeof *library->problems);
}

static void add_problem(struct library *library, struct problem *problem)
{
    size_t at = position_of(library, problem_id(problem));

    library->problems = xgrow(library->problems, library->count, sizeof *library->problems);
    memmove(library->problems + at + 1, library->problems + at,
            (library->count++ - at) * sizeof *library->problems);
    library->problems[at] = problem;
}

void library_put(struct library *view, struct problem *problem)
{
    library_drop(view, problem_id(problem));
    add_problem(view, problem);
}

static void load_file(const char *path, void *context)
{
    struct library *library = context;
    AUTO_FREE char *id = path_stem(path);
    struct problem *problem;
    struct error err;

    /* Even a broken file takes the id, or a typo would have work marked by the wrong problem. */
    library_drop(library, id);
    if (problem_load(path, &problem, &err)) {
        add_problem(library, problem);
        return;
    }

    *APPEND(library->broken, library->broken_count) =
        (struct broken_problem){xstrdup(id), xstrdup(err.message)};
}

bool library_visit_folder(const char *folder, void (*visit)(const char *path, void *context),
                          void *context, struct error *err)
{
    AUTO_NAMES char **names = NULL;

    if (!directory_list(folder, &names, err))
        return fail_within(err, "the problems folder");

    for (char **name = names; *name; name++) {
        AUTO_FREE char *path = xformat("%s/%s", folder, *name);

        if (string_ends_with(*name, ".yaml") || string_ends_with(*name, ".yml"))
            visit(path, context);
    }
    return true;
}

bool library_load(const char *const *folders, size_t folder_count, struct library **out,
                  struct error *err)
{
    AUTO_FREE char *shipped = path_shipped_data();
    AUTO_FREE char *built_in = xformat("%s/problems", shipped);
    struct library *library = xcalloc(1, sizeof *library);
    bool loaded = library_visit_folder(built_in, load_file, library, err);

    for (size_t i = 0; loaded && i < folder_count; i++)
        loaded = library_visit_folder(folders[i], load_file, library, err);

    if (loaded)
        *out = library;
    else
        library_free(library);
    return loaded;
}

void library_free(struct library *library)
{
    if (!library)
        return;

    for (size_t i = 0; !library->borrows && i < library->count; i++)
        problem_free(library->problems[i]);
    for (size_t i = 0; i < library->broken_count; i++) {
        free(library->broken[i].id);
        free(library->broken[i].error);
    }
    free(library->problems);
    free(library->broken);
    free(library);
}

struct library *library_view(const struct library *whole)
{
    struct library *view = xcalloc(1, sizeof *view);

    view->borrows = true;
    for (size_t i = 0; i < whole->count; i++)
        add_problem(view, whole->problems[i]);
    return view;
}

const struct problem *library_sibling(const struct library *library, const struct problem *problem)
{
    const char *id = problem_sibling(problem);

    return id ? library_get(library, id) : NULL;
}

char *library_versions(const struct library *library)
{
    AUTO_JSON cJSON *versions = cJSON_CreateObject();

    for (size_t i = 0; i < library->count; i++)
        json_add_string(versions, problem_id(library->problems[i]),
                        problem_version(library->problems[i]));
    return json_print(versions);
}

size_t library_count(const struct library *library)
{
    return library->count;
}

const struct problem *library_at(const struct library *library, size_t index)
{
    return library->problems[index];
}

size_t library_error_count(const struct library *library)
{
    return library->broken_count;
}

const char *library_error_at(const struct library *library, size_t index)
{
    return library->broken[index].error;
}

/* The working problems' ids, then the broken ones'. */
static const char **list_ids(const struct library *library)
{
    const char **ids = xcalloc(library->count + library->broken_count, sizeof *ids);

    for (size_t i = 0; i < library->count; i++)
        ids[i] = problem_id(library->problems[i]);
    for (size_t i = 0; i < library->broken_count; i++)
        ids[library->count + i] = library->broken[i].id;
    return ids;
}

bool library_find(const struct library *library, const char *id, const struct problem **out,
                  struct error *err)
{
    const struct problem *found = library_get(library, id);
    AUTO_FREE const char **ids = list_ids(library);

    if (found) {
        *out = found;
        return true;
    }
    for (size_t i = 0; i < library->broken_count; i++) {
        if (string_equal(library->broken[i].id, id))
            return fail_input(err, "the problem %s is broken: %s", id, library->broken[i].error);
    }

    AUTO_FREE char *shown = xstrndup(id, 64);
    const char *closest = problem_suggest(shown, ids, library->count);
    if (closest)
        return fail_input(err, "unknown problem \"%s\"; did you mean \"%s\"?", shown, closest);

    return fail_input(err, "unknown problem \"%s\"; `judge problems` lists them", shown);
}

bool library_guess(const struct library *library, const char *path, const struct problem **out,
                   struct error *err)
{
    AUTO_FREE const char **ids = list_ids(library);
    size_t index;

    return problem_guess(path, ids, library->count + library->broken_count, &index, err) &&
           library_find(library, ids[index], out, err);
}
