#include "server/courses/input.h"

#include "base/memory.h"
#include "base/utf8.h"

#include <math.h>
#include <string.h>

cJSON *input_from_form(const struct form *form)
{
    cJSON *input = cJSON_CreateObject();

    for (size_t i = 0; i < form->count; i++) {
        const char *name = form->fields[i].name;

        if (!json_member(input, name) && !string_equal(name, "csrf")) {
            AUTO_FREE char *value = form_trimmed(form, name);

            json_add_string(input, name, value);
        }
    }
    return input;
}

bool input_read(const struct request *request, cJSON **out, struct error *err)
{
    if (!request_is_api(request)) {
        *out = input_from_form(&request->form);
        return form_check_text(&request->form, err);
    }
    if (request->body.length == 0) {
        *out = cJSON_CreateObject();
        if (request_query(request, "user"))
            json_add_string(*out, "user", request_query(request, "user"));
        return true;
    }
    return json_parse(request->body.data, request->body.length, out, err) &&
           (cJSON_IsObject(*out) || fail_input(err, "the body must be a JSON object"));
}

bool input_check_keys(const cJSON *input, const char *const *keys, struct error *err)
{
    const cJSON *member;

    if (!cJSON_IsObject(input))
        return fail_input(err, "expected an object with \"%s\"", keys[0]);

    cJSON_ArrayForEach (member, input) {
        size_t count = 0;

        while (keys[count] && !string_equal(keys[count], member->string))
            count++;
        if (keys[count])
            continue;

        AUTO_FREE char *shown = xstrndup(member->string, 64);
        const char *closest = string_closest(shown, keys, count);
        if (closest)
            return fail_input(err, "unknown member \"%s\"; did you mean \"%s\"?", shown, closest);
        return fail_input(err, "unknown member \"%s\"", shown);
    }
    return true;
}

bool input_has(const cJSON *input, const char *key)
{
    const cJSON *member = json_member(input, key);

    return member && !cJSON_IsNull(member) && !(cJSON_IsString(member) && !member->valuestring[0]);
}

bool input_title(const cJSON *input, const char **out, struct error *err)
{
    const char *title = json_string(input, "title", "");
    AUTO_FREE char *printable = utf8_printable(title);

    if (!title[strspn(title, " ")])
        return fail_input(err, "the title is missing");
    if (strlen(title) > TITLE_LIMIT || !string_equal(title, printable) || strpbrk(title, "\t\n"))
        return fail_input(err, "the title must be one line of up to %d bytes", TITLE_LIMIT);

    *out = title;
    return true;
}

/* Takes "2,5" and "10 %" too; NAN if it is no number, or like "1,000" could be two. */
static double number_from_string(const char *string)
{
    const char *comma = strchr(string, ',');
    AUTO_FREE char *dotted = string_replace(string, ",", ".");
    char *end;
    double number = strtod(dotted, &end);

    if (end == dotted || end[strspn(end, " %")] || (comma && strspn(comma + 1, "0123456789") > 2))
        return NAN;
    return number;
}

bool input_number(const cJSON *input, const char *key, const char *what, double maximum,
                  double *number, struct error *err)
{
    const char *string = json_string(input, key, NULL);

    if (!input_has(input, key))
        return true;

    double value = string ? number_from_string(string) : json_number(input, key, NAN);
    if (!(value >= 0 && value <= maximum))
        return fail_input(err, "%s must be a number from 0 to %g", what, maximum);

    *number = value;
    return true;
}

int input_choice(const cJSON *input, const char *key, const char *const *names, int fallback)
{
    for (int i = 0; names[i]; i++) {
        if (json_string_is(input, key, names[i]))
            return i;
    }
    return input_has(input, key) ? -1 : fallback;
}

bool input_user(struct request *request, const cJSON *input, struct user *out, struct error *err)
{
    const char *name = json_string(input, "user", "");

    if (!name[0])
        return fail_input(err, "the user's name is missing");
    return request_find_user(request, name, out, err);
}
