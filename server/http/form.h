/* The fields of a posted form, URL-encoded or multipart. */
#pragma once

#include "base/error.h"
#include "base/text.h"

#define FORM_FIELD_LIMIT 256

struct MHD_Connection;

struct form_field {
    char *name;
    char *file_name;   /* NULL unless a file was chosen */
    struct text value; /* any bytes */
};

/* Starts as {0}. */
struct form {
    struct form_field *fields;
    size_t count;
};

/* On failure, the form keeps the fields that came before the fault. */
bool form_parse(struct form *form, struct MHD_Connection *connection, const struct text *body,
                struct error *err);
void form_free(struct form *form);

/* NULL if there is no such field. */
const struct form_field *form_field(const struct form *form, const char *name);

/* "" if there is no such field. */
const char *form_string(const struct form *form, const char *name);

/* As form_string, without the blanks around it; the caller's to free. */
char *form_trimmed(const struct form *form, const char *name);

/* Refuses a form with a value that is not UTF-8, or that a NUL would cut short. */
bool form_check_text(const struct form *form, struct error *err);
