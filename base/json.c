#include "base/json.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define DEPTH_LIMIT 32
#define SMALL_VALUE_LIMIT 1000
#define MEMBER_LIMIT 256 /* keeps the search for duplicate keys cheap */

static bool check_characters(const char *bytes, size_t length, struct error *err)
{
    bool in_string = false;
    int depth = 0;

    for (size_t at = 0; at < length; at++) {
        char character = bytes[at];

        if (character == '"') {
            in_string = !in_string;
        } else if (!in_string) {
            depth +=
                (character == '[' || character == '{') - (character == ']' || character == '}');
            if (depth > DEPTH_LIMIT)
                return fail_input(err, "the JSON nests deeper than %d levels", DEPTH_LIMIT);
        } else if ((unsigned char)character < 0x20) {
            return fail_input(err, "a JSON string has an unescaped control character at byte %zu",
                              at);
        } else if (character == '\\') {
            if (length - at >= 6 && memcmp(bytes + at, "\\u0000", 6) == 0)
                return fail_input(err, "a JSON string holds a NUL character, so it is not text");
            at++;
        }
    }
    return true;
}

static bool check_keys(const cJSON *value, struct error *err)
{
    if (cJSON_IsObject(value) && cJSON_GetArraySize(value) > MEMBER_LIMIT)
        return fail_input(err, "a JSON object has more than %d keys", MEMBER_LIMIT);

    for (const cJSON *child = value->child; child; child = child->next) {
        if (cJSON_IsObject(value) && json_member(value, child->string) != child)
            return fail_input(err, "the JSON key \"%.64s\" appears twice", child->string);
        if (!check_keys(child, err))
            return false;
    }
    return true;
}

bool json_parse(const char *bytes, size_t length, cJSON **out, struct error *err)
{
    if (!utf8_is_valid(bytes, length))
        return fail_input(err, "the JSON is not valid UTF-8 text");
    if (!check_characters(bytes, length, err))
        return false;

    AUTO_FREE char *terminated = xstrndup(length ? bytes : "", length);
    const char *end = terminated;
    cJSON *value = cJSON_ParseWithOpts(terminated, &end, true);
    if (!value)
        return fail_input(err, "invalid JSON at byte %td", end - terminated);

    if (!check_keys(value, err)) {
        cJSON_Delete(value);
        return false;
    }
    *out = value;
    return true;
}

bool json_parse_small(const char *bytes, size_t length, cJSON **out, struct error *err)
{
    bool in_string = false;
    size_t values = 0;

    for (size_t at = 0; at < length; at++) {
        if (bytes[at] == '"')
            in_string = !in_string;
        else if (in_string)
            at += bytes[at] == '\\';
        else
            values += bytes[at] == ',';
    }
    if (values > SMALL_VALUE_LIMIT)
        return fail_input(err, "the JSON has more than %d values", SMALL_VALUE_LIMIT);
    return json_parse(bytes, length, out, err);
}

char *json_print(const cJSON *value)
{
    char *text = cJSON_PrintUnformatted(value);

    return text ? text : xstrdup("null");
}

const cJSON *json_member(const cJSON *object, const char *key)
{
    if (!cJSON_IsObject(object) || !key)
        return NULL;

    /* A page makes thousands of look-ups, and most keys differ in their first letter. */
    for (const cJSON *member = object->child; member; member = member->next) {
        if (member->string && member->string[0] == key[0] && strcmp(member->string, key) == 0)
            return member;
    }
    return NULL;
}

const char *json_string(const cJSON *object, const char *key, const char *fallback)
{
    const cJSON *member = json_member(object, key);

    return member && cJSON_IsString(member) ? member->valuestring : fallback;
}

double json_number(const cJSON *object, const char *key, double fallback)
{
    const cJSON *member = json_member(object, key);

    return member && cJSON_IsNumber(member) ? member->valuedouble : fallback;
}

int64_t json_integer(const cJSON *object, const char *key)
{
    double number = json_number(object, key, 0);

    return fabs(number) < 0x1p63 ? (int64_t)number : 0;
}

bool json_is_true(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_member(object, key));
}

unsigned json_choice(const cJSON *object, const char *key, const char *const *names,
                     unsigned fallback)
{
    for (unsigned i = 0; names[i]; i++) {
        if (json_string_is(object, key, names[i]))
            return i;
    }
    return fallback;
}

bool json_string_is(const cJSON *object, const char *key, const char *string)
{
    return string_equal(json_string(object, key, ""), string);
}

cJSON *json_create_string(const char *string)
{
    /* Nearly every string is ASCII, and that is quicker to see than to decode. */
    AUTO_FREE char *repaired = g_str_is_ascii(string) ? NULL : utf8_repair(string, strlen(string));

    return cJSON_CreateString(repaired ? repaired : string);
}

void json_add_string(cJSON *object, const char *key, const char *string)
{
    json_add(object, key, string ? json_create_string(string) : NULL);
}

cJSON *json_create_number(double number)
{
    if (isfinite(number))
        return cJSON_CreateNumber(number);
    return cJSON_CreateString(isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
}

void json_add_number(cJSON *object, const char *key, double number)
{
    cJSON_AddItemToObject(object, key, json_create_number(number));
}

void json_add_number_if(cJSON *object, const char *key, bool known, double number)
{
    json_add(object, key, known ? json_create_number(number) : NULL);
}

void json_add_nonzero(cJSON *object, const char *key, int64_t number)
{
    json_add(object, key, number ? cJSON_CreateNumber((double)number) : NULL);
}

void json_add(cJSON *object, const char *key, cJSON *value)
{
    cJSON_AddItemToObject(object, key, value ? value : cJSON_CreateNull());
}

void json_move_into(cJSON *object, const char *key, cJSON **item)
{
    cJSON_AddItemToObject(object, key, *item);
    *item = NULL;
}

cJSON *json_append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddItemToArray(array, object);
    return object;
}

void json_cleanup(cJSON **value)
{
    cJSON_Delete(*value);
    *value = NULL;
}
