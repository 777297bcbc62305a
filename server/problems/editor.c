/* The form that pushes a problem. It starts from a base, which the query names: `problem=ID` for
 * one on offer, `revision=N` for an earlier text, or neither for a new problem. */
#include "base/memory.h"
#include "base/utf8.h"
#include "runner/core/source.h"
#include "server/http/page.h"
#include "server/problems/handlers.h"
#include "server/problems/resources.h"
#include "server/solving/resources.h"
#include "server/store/revisions.h"

#include <inttypes.h>
#include <string.h>

/* Leaves `out` all zero for a new problem. */
static bool read_base(struct request *request, struct problem_texts *out, struct error *err)
{
    const char *id = request_query(request, "problem");
    AUTO_JSON cJSON *packed = NULL;
    const struct problem *problem;
    int64_t revision = 0;

    if (!request_query_integer(request, "revision", 1, INT64_MAX, &revision, err))
        return false;

    if (revision) {
        if (!revision_read_packed(request->site->store, revision, &packed, err))
            return false;
        if (!packed)
            return fail_request(request, MHD_HTTP_NOT_FOUND, err,
                                "there is no text for revision %" PRId64, revision);
    } else if (id) {
        if (!resource_problem(request, id, &problem, err))
            return false;
        packed = problem_pack_whole(problem);
    }
    if (packed)
        texts_from_json(packed, out);
    return true;
}

/* Each part has a text area of its name, and a file input that wins over it. NULL, with the error,
 * for a file that is not text. */
static char *read_part(const struct form *form, const char *part, struct error *err)
{
    AUTO_FREE char *file_field = xformat("%s_file", part);
    const struct form_field *file = form_field(form, file_field);
    char *text = NULL;

    if (!file || !file->file_name)
        return string_replace(form_string(form, part), "\r\n", "\n");

    if (!string_equal(part, "yaml")) {
        if (!source_decode(text_string(&file->value), file->value.length, &text, err))
            error_set(err, ERROR_INPUT, "the %s: %s", part, err->message);
    } else if (!(text = utf8_from_file(text_string(&file->value), file->value.length))) {
        error_set(err, ERROR_INPUT, "the problem's file is binary, not YAML");
    }
    return text;
}

static void add_typed(cJSON *view, const struct form *form)
{
    static const char *const parts[] = {"yaml", "reference", "par"};

    json_add_string(view, "id", form_string(form, "id"));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct error ignored;
        AUTO_FREE char *text = read_part(form, parts[i], &ignored);

        json_add_string(view, parts[i], text ? text : form_string(form, parts[i]));
    }
}

bool page_editor(struct request *request, struct error *err)
{
    AUTO_TEXTS struct problem_texts base = {0};

    /* Anyone may get their own text back, but only the staff may see a base. And a base that has
     * gone meanwhile must not cost what was typed. */
    if (request->user.role >= ROLE_INSTRUCTOR && !read_base(request, &base, err) && !request->error)
        return false;
    if (request->error && request->form.count == 0)
        return false;

    AUTO_FREE char *title = base.id ? xformat("Edit %s", base.id) : xstrdup("New problem");
    AUTO_JSON cJSON *view = page_view(request, title);

    if (base.id) {
        json_add(view, "base", texts_to_json(&base));
        json_add_string(view, "base_revision", request_query(request, "revision"));
    }
    if (request->error)
        add_typed(cJSON_AddObjectToObject(view, "text"), &request->form);
    else if (base.id)
        json_add(view, "text", texts_to_json(&base));
    return page_respond(request, "managing/editor", view, err);
}

/* Puts the form's part in place of the base's, which may be NULL. A text area loses a file's line
 * endings, and that alone must not make a new version. */
static bool replace_part(const struct form *form, const char *part, char **text, struct error *err)
{
    AUTO_FREE char *typed = read_part(form, part, err);
    AUTO_FREE char *plain = *text ? string_replace(*text, "\r\n", "\n") : NULL;

    if (typed && !(plain && string_equal(typed, plain))) {
        free(*text);
        *text = utf8_repair(typed, strlen(typed));
    }
    return typed != NULL;
}

bool page_push(struct request *request, struct error *err)
{
    const struct form *form = &request->form;
    AUTO_TEXTS struct problem_texts texts = {0};
    int64_t revision;

    if (!read_base(request, &texts, err))
        return false;

    AUTO_FREE char *base_id = texts.id;

    texts.id = form_trimmed(form, "id");
    if (library_get(request->library, texts.id) && !(base_id && string_equal(base_id, texts.id)))
        return fail_request(request, MHD_HTTP_CONFLICT, err,
                            "there is a problem %s already: choose another id, or edit that one",
                            texts.id);

    if (!replace_part(form, "yaml", &texts.yaml, err) ||
        !replace_part(form, "reference", &texts.reference, err) ||
        !replace_part(form, "par", &texts.par, err))
        return false;

    texts.has_par = texts.par[strspn(texts.par, " \t\n")] != '\0';
    while (request_query(request, "drop_samples") && texts.sample_count > 0) {
        struct sample_text *dropped = &texts.samples[--texts.sample_count];

        free(dropped->name);
        free(dropped->source);
    }

    return resource_push(request, &texts, &revision, err) &&
           respond_redirect_to_id(request, "/manage/revisions/", revision, "");
}
