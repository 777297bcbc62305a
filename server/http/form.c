#include "server/http/form.h"

#include "base/list.h"
#include "base/memory.h"
#include "base/utf8.h"

#include <microhttpd.h>

#define PARSER_BUFFER (4 * KIB)
#define REPEAT_LIMIT 8 /* of one name; only its last value is ever read */

static size_t count_named(const struct form *form, const char *name)
{
    size_t count = 0;

    for (size_t i = 0; i < form->count; i++)
        count += string_equal(form->fields[i].name, name);
    return count;
}

/* A value arrives in pieces; one at offset 0 starts a new field. */
static enum MHD_Result add_piece(void *context, enum MHD_ValueKind kind, const char *name,
                                 const char *file_name, const char *content_type,
                                 const char *encoding, const char *bytes, uint64_t offset,
                                 size_t length)
{
    struct form *form = context;

    (void)kind;
    (void)content_type;
    (void)encoding;

    if (!name)
        return MHD_NO;

    if (offset == 0 || form->count == 0) {
        if (form->count == FORM_FIELD_LIMIT || count_named(form, name) == REPEAT_LIMIT)
            return MHD_NO;

        *APPEND(form->fields, form->count) = (struct form_field){
            .name = xstrdup(name),
            .file_name = file_name && file_name[0] ? xstrdup(file_name) : NULL,
        };
    }

    if (length > 0)
        text_add_bytes(&form->fields[form->count - 1].value, bytes, length);
    return MHD_YES;
}

bool form_parse(struct form *form, struct MHD_Connection *connection, const struct text *body,
                struct error *err)
{
    if (body->length == 0)
        return true;

    struct MHD_PostProcessor *parser =
        MHD_create_post_processor(connection, PARSER_BUFFER, add_piece, form);
    if (!parser)
        return fail_input(err, "the request's Content-Type is not that of a form");

    bool parsed = MHD_post_process(parser, body->data, body->length) == MHD_YES;

    /* This also delivers a last field that is empty. */
    bool complete = MHD_destroy_post_processor(parser) == MHD_YES;

    return (parsed && complete) || fail_input(err, "the form's data is malformed or cut short");
}

void form_free(struct form *form)
{
    for (size_t i = 0; i < form->count; i++) {
        free(form->fields[i].name);
        free(form->fields[i].file_name);
        text_free(&form->fields[i].value);
    }
    free(form->fields);
    *form = (struct form){0};
}

const struct form_field *form_field(const struct form *form, const char *name)
{
    for (size_t i = form->count; i > 0; i--) {
        if (string_equal(form->fields[i - 1].name, name))
            return &form->fields[i - 1];
    }
    return NULL;
}

const char *form_string(const struct form *form, const char *name)
{
    const struct form_field *field = form_field(form, name);

    return field ? text_string(&field->value) : "";
}

char *form_trimmed(const struct form *form, const char *name)
{
    return string_trim(form_string(form, name), " \t\r\n");
}

bool form_check_text(const struct form *form, struct error *err)
{
    for (size_t i = 0; i < form->count; i++) {
        const struct form_field *field = &form->fields[i];

        if (!utf8_is_valid(text_string(&field->value), field->value.length))
            return fail_input(err, "the form's field \"%.64s\" is not UTF-8 text", field->name);
    }
    return true;
}
