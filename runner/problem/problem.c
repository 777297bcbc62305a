/* Loads a problem from its files, and carries it between processes. */
#include "runner/problem/spec.h"

#include "base/file.h"
#include "base/list.h"
#include "base/paths.h"
#include "base/utf8.h"
#include "runner/core/source.h"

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

/* The file that the key names, from the problem's folder, or else the one in the usual place. */
static char *source_path(const struct problem *problem, const char *key, const char *usual_folder)
{
    const struct tree *named = tree_member(problem->document, key);
    AUTO_FREE char *folder = path_parent(problem->file_name);

    if (!named)
        return xformat("%s/../%s/%s.cu", folder, usual_folder, problem->id);
    return named->text[0] == '/' ? xstrdup(named->text) : xformat("%s/%s", folder, named->text);
}

static bool read_source(struct problem *problem, const char *key, const char *path, char **out,
                        struct error *err)
{
    const struct tree *named = tree_member(problem->document, key);

    if (!source_read(path, out, err))
        return fail_in(err, problem, named ? named : problem->document,
                       "the %s kernel: %s. `%s:` gives its path from this file", key, err->message,
                       key);
    return true;
}

static void add_sample(struct problem *problem, const char *name, const char *source)
{
    *APPEND(problem->samples, problem->sample_count) =
        (struct sample){xstrdup(name), xstrdup(source)};
}

/* Only a check needs them, so one that cannot be read is left for it to report. */
static void read_samples(struct problem *problem, const char *reference_path)
{
    AUTO_FREE char *beside = path_parent(reference_path);
    AUTO_FREE char *folder = xformat("%s/samples/%s", beside, problem->id);
    AUTO_NAMES char **names = NULL;
    struct error ignored;

    if (!directory_list(folder, &names, &ignored))
        return;

    for (char **name = names; *name; name++) {
        AUTO_FREE char *path = xformat("%s/%s", folder, *name);
        AUTO_FREE char *source = NULL;

        if (string_ends_with(*name, ".cu"))
            add_sample(problem, *name, source_read(path, &source, &ignored) ? source : "");
    }
}

static bool read_sources(struct problem *problem, struct error *err)
{
    AUTO_FREE char *reference = source_path(problem, "reference", "reference");
    AUTO_FREE char *par = source_path(problem, "par", "reference/par");
    bool has_par = tree_member(problem->document, "par") || file_exists(par);

    AUTO_FREE char *folder = path_parent(problem->file_name);
    AUTO_FREE char *beside = xformat("%s/%s.cu", folder, problem->id);
    if (!tree_member(problem->document, "reference") && !file_exists(reference) &&
        file_exists(beside))
        return fail_in(err, problem, problem->document,
                       "there is no %s; to use the file beside this one, add `reference: %s.cu`",
                       reference, problem->id);

    read_samples(problem, reference);
    return read_source(problem, "reference", reference, &problem->reference, err) &&
           (!has_par || read_source(problem, "par", par, &problem->par, err));
}

static bool hand_over(struct problem *problem, bool whole, struct problem **out, struct error *err)
{
    if (!whole || !spec_check_routines(problem, err)) {
        problem_free(problem);
        return false;
    }

    spec_set_version(problem);
    *out = problem;
    return true;
}

static struct problem *create_unparsed(const char *id, const char *yaml, const char *reference)
{
    struct problem *problem = xcalloc(1, sizeof *problem);

    problem->id = xstrdup(id);
    problem->file_name = xformat("%s.yaml", id);
    problem->yaml = xstrdup(yaml);
    problem->reference = xstrdup(reference);
    return problem;
}

bool problem_parse(const char *id, const char *yaml, const char *reference, struct problem **out,
                   struct error *err)
{
    struct problem *problem = create_unparsed(id, yaml, reference);

    return hand_over(problem, spec_parse(problem, err), out, err);
}

bool problem_load(const char *path, struct problem **out, struct error *err)
{
    struct problem *problem = xcalloc(1, sizeof *problem);

    problem->id = path_stem(path);
    problem->file_name = xstrdup(path);
    return hand_over(
        problem, read_yaml(problem, err) && spec_parse(problem, err) && read_sources(problem, err),
        out, err);
}

void problem_free(struct problem *problem)
{
    if (!problem)
        return;

    for (size_t i = 0; i < problem->sample_count; i++) {
        free(problem->samples[i].name);
        free(problem->samples[i].source);
    }
    free(problem->samples);
    tree_free(problem->document);
    free(problem->cases);
    free(problem->id);
    free(problem->file_name);
    free(problem->yaml);
    free(problem->reference);
    free(problem->par);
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

const char *problem_par(const struct problem *problem)
{
    return problem->par;
}

const char *problem_sibling(const struct problem *problem)
{
    const struct tree *named = tree_member(problem->document, "sibling");

    return named ? named->text : NULL;
}

bool problem_is_draft(const struct problem *problem)
{
    return problem->is_draft;
}

const char *problem_version(const struct problem *problem)
{
    return problem->version;
}

cJSON *problem_pack(const struct problem *problem)
{
    cJSON *packed = cJSON_CreateObject();

    json_add_string(packed, "id", problem->id);
    json_add_string(packed, "yaml", problem->yaml);
    json_add_string(packed, "reference", problem->reference);
    return packed;
}

cJSON *problem_pack_whole(const struct problem *problem)
{
    cJSON *packed = problem_pack(problem);
    cJSON *samples = cJSON_AddArrayToObject(packed, "samples");

    json_add_string(packed, "par", problem->par);
    for (size_t i = 0; i < problem->sample_count; i++) {
        cJSON *sample = json_append_object(samples);

        json_add_string(sample, "name", problem->samples[i].name);
        json_add_string(sample, "source", problem->samples[i].source);
    }
    return packed;
}

bool problem_unpack(const cJSON *packed, struct problem **out, struct error *err)
{
    struct problem *problem =
        create_unparsed(json_string(packed, "id", ""), json_string(packed, "yaml", ""),
                        json_string(packed, "reference", ""));
    const char *par = json_string(packed, "par", NULL);
    const cJSON *sample;

    problem->par = par ? xstrdup(par) : NULL;
    cJSON_ArrayForEach (sample, json_member(packed, "samples"))
        add_sample(problem, json_string(sample, "name", ""), json_string(sample, "source", ""));
    return hand_over(problem, spec_parse(problem, err), out, err);
}
