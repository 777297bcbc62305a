/* Templates, filled from JSON. A small part of Mustache:
 *
 *     {{name}}  {{a.b}}  {{.}}   a value, escaped for HTML text and quoted attributes
 *     {{%name}}                  a value, percent-encoded for a URL
 *     {{#name}} ... {{/name}}    once for each item of an array, or once for any other true value
 *     {{?name}} ... {{/name}}    once if the value is true
 *     {{^name}} ... {{/name}}    once if it is not: missing, null, false, 0, "" or []
 *     {{>file}}                  another template
 *
 * A name is looked for in the innermost # section's value, and then outwards. No tag turns escaping
 * off: only a value made by cJSON_CreateRaw, which parsing never gives, goes in as markup. */
#pragma once

#include "base/embedded.h"
#include "base/json.h"
#include "base/text.h"

/* Appends the template `name` of `files` to `out`. */
bool template_render(const struct embedded_file *files, const char *name, const cJSON *values,
                     struct text *out, struct error *err);
