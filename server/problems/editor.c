/* The form that pushes a problem. It starts from a base, which the query names: `problem=ID` for
 * one on offer, `revision=N` for an earlier text, or neither for a new problem. */
#include "base/memory.h"
#include "base/utf8.h"
#include "runner/core/source.h"
#include "server/display/display.h"
#include "server/http/page.h"
#include "server/problems/handlers.h"
#include "server/problems/resources.h"
#include "server/solving/resources.h"
#include "server/store/revisions.h"

#include <inttypes.h>
#include <string.h>

/* Each has a text area of its name, and a file input. */
static const struct part {
    const char *name;
    const char *file_field;
} parts[] = {{"yaml", "yaml_file"}, {"reference", "reference_file"}, {"par", "par_file"}};

/* As problem_pack_whole gives it; NULL for a new problem. */
static bool read_base(struct request *request, cJSON **out, struct error *err)
{
    const char *id = request_query(request, "problem");
    const struct problem *problem;
    int64_t revision = 0;

    if (!request_query_integer(request, "revision", 1, INT64_MAX, &revision, err))
        return false;
    if (revision)
        return revision_read_packed(request->site->store, revision, out, err) &&
               (*out || fail_request(request, MHD_HTTP_NOT_FOUND, err,
                                     "there is no text for revision %" PRId64, revision));
    if (id && !resource_problem(request, id, &problem, err))
        return false;

    *out = id ? problem_pack_whole(problem) : NULL;
    return true;
}

/* A chosen file wins over the text area. NULL, with the error, for a file that is not text. */
static char *read_part(const struct form *form, const struct part *part, struct error *err)
{
    const struct form_field *file = form_field(form, part->file_field);
    char *text = NULL;

    if (!file || !file->file_name)
        return string_replace(form_string(form, part->name), "\r\n", "\n");

    if (!string_equal(part->name, "yaml")) {
        if (!source_decode(text_string(&file->value), file->value.length, &text, err))
            error_set(err, ERROR_INPUT, "the %s: %s", part->name, err->message);
    } else if (!(text = utf8_from_file(text_string(&file->value), file->value.length))) {
        error_set(err, ERROR_INPUT, "the problem's file is binary, not YAML");
    }
    return text;
}

static void add_typed(cJSON *view, const struct form *form)
{
    json_add_string(view, "id", form_string(form, "id"));

    for (const struct part *part = parts; part < parts + COUNT_OF(parts); part++) {
        struct error ignored;
        AUTO_FREE char *text = read_part(form, part, &ignored);

        json_add_string(view, part->name, text ? text : form_string(form, part->name));
    }
}

bool page_editor(struct request *request, struct error *err)
{
    AUTO_JSON cJSON *base = NULL;

    /* Anyone may get their own text back, but only the staff may see a base. And a base that has
     * gone meanwhile must not cost what was typed. */
    if (request->user.role >= ROLE_INSTRUCTOR && !read_base(request, &base, err) && !request->error)
        return false;
    if (request->error && request->form.count == 0)
        return false;

    const char *id = json_string(base, "id", NULL);
    AUTO_FREE char *title = id ? xformat("Edit %s", id) : xstrdup("New problem");
    AUTO_JSON cJSON *view = page_view(request, title);

    if (base) {
        cJSON_AddItemReferenceToObject(view, "base", base);
        json_add_string(view, "base_revision", request_query(request, "revision"));
    }
    if (request->error)
        add_typed(cJSON_AddObjectToObject(view, "text"), &request->form);
    else if (base)
        cJSON_AddItemReferenceToObject(view, "text", base);
    return page_respond(request, "managing/editor", view, err);
}

/* A text area loses a file's line endings, and that alone must not make a new version. */
static bool add_part(cJSON *sent, const struct form *form, const struct part *part,
                     const cJSON *base, struct error *err)
{
    const char *before = json_string(base, part->name, "");
    AUTO_FREE char *plain = string_replace(before, "\r\n", "\n");
    AUTO_FREE char *text = read_part(form, part, err);

    if (!text)
        return false;

    bool is_blank = !text[strspn(text, " \t\n")];
    if (!is_blank || !string_equal(part->name, "par"))
        json_add_string(sent, part->name, string_equal(text, plain) ? before : text);
    return true;
}

bool page_push(struct request *request, struct error *err)
{
    AUTO_FREE char *id = form_trimmed(&request->form, "id");
    AUTO_JSON cJSON *sent = cJSON_CreateObject();
    AUTO_JSON cJSON *base = NULL;
    int64_t revision;

    if (!read_base(request, &base, err))
        return false;
    if (library_get(request->library, id) && !json_string_is(base, "id", id))
        return fail_request(request, MHD_HTTP_CONFLICT, err,
                            "there is a problem %s already: choose another id, or edit that one",
                            id);

    json_add_string(sent, "id", id);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!add_part(sent, &request->form, &parts[i], base, err))
            return false;
    }
    if (base && !request_query(request, "drop_samples"))
        cJSON_AddItemToObject(sent, "samples", cJSON_Duplicate(json_member(base, "samples"), true));

    return resource_push(request, sent, &revision, err) &&
           respond_redirect_to_id(request, "/manage/revisions/", revision, "");
}
