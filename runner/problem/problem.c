/* Loads a problem from its files, and carries it between processes. */
#include "runner/problem/spec.h"

#include "base/file.h"
#include "base/paths.h"
#include "base/utf8.h"
#include "runner/source.h"

#include <string.h>

#define YAML_LIMIT (256 * KIB)
#define ID_LIMIT 64
#define ID_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

static bool read_yaml(struct problem *problem, struct error *err)
{
    AUTO_TEXT struct text bytes = {0};
    size_t length = strlen(problem->id);

    if (!file_read(problem->file_name, YAML_LIMIT, &bytes, err))
        return false;
    if (length == 0 || length > ID_LIMIT || strspn(problem->id, ID_CHARACTERS) != length)
        return fail_input(err,
                          "%s: the file's name is the problem's id; rename it to at most %d "
                          "letters, digits, - and _",
                          problem->file_name, ID_LIMIT);

    problem->yaml = utf8_from_file(text_string(&bytes), bytes.length);
    if (!problem->yaml)
        return fail_input(err, "%s is a binary file, not YAML", problem->file_name);
    return true;
}

static bool read_reference(struct problem *problem, struct error *err)
{
    const struct tree *named = tree_member(problem->document, "reference");
    AUTO_FREE char *folder = path_parent(problem->file_name);
    AUTO_FREE char *path = !named ? xformat("%s/../reference/%s.cu", folder, problem->id)
                           : named->text[0] == '/' ? xstrdup(named->text)
                                                   : xformat("%s/%s", folder, named->text);

    if (!source_read(path, &problem->reference, err))
        return fail_in(err, problem, named ? named : problem->document,
                       "the reference kernel: %s. `reference:` gives its path from this file",
                       err->message);
    return true;
}

static bool hand_over(struct problem *problem, bool whole, struct problem **out)
{
    if (whole)
        *out = problem;
    else
        problem_free(problem);
    return whole;
}

bool problem_load(const char *path, struct problem **out, struct error *err)
{
    struct problem *problem = xcalloc(1, sizeof *problem);

    problem->id = path_stem(path);
    problem->file_name = xstrdup(path);
    return hand_over(
        problem,
        read_yaml(problem, err) && spec_parse(problem, err) && read_reference(problem, err), out);
}

void problem_free(struct problem *problem)
{
    if (!problem)
        return;

    tree_free(problem->document);
    free(problem->cases);
    free(problem->id);
    free(problem->file_name);
    free(problem->yaml);
    free(problem->reference);
    free(problem);
}

const char *problem_id(const struct problem *problem)
{
    return problem->id;
}

const char *problem_title(const struct problem *problem)
{
    return problem->title;
}

const char *problem_reference(const struct problem *problem)
{
    return problem->reference;
}

cJSON *problem_pack(const struct problem *problem)
{
    cJSON *packed = cJSON_CreateObject();

    json_add_string(packed, "id", problem->id);
    json_add_string(packed, "yaml", problem->yaml);
    json_add_string(packed, "reference", problem->reference);
    return packed;
}

bool problem_unpack(const cJSON *packed, struct problem **out, struct error *err)
{
    struct problem *problem = xcalloc(1, sizeof *problem);

    problem->id = xstrdup(json_string(packed, "id", ""));
    problem->file_name = xformat("%s.yaml", problem->id);
    problem->yaml = xstrdup(json_string(packed, "yaml", ""));
    problem->reference = xstrdup(json_string(packed, "reference", ""));
    return hand_over(problem, spec_parse(problem, err), out);
}
