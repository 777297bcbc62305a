#include "runner/core/sizes.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void sizes_add(struct sizes *sizes, const char *name, double value)
{
    if (sizes->count == SIZES_LIMIT)
        return;

    struct named_size *size = &sizes->items[sizes->count++];
    snprintf(size->name, sizeof size->name, "%s", name);
    size->value = value;
}

const struct named_size *sizes_find(const struct sizes *sizes, const char *name)
{
    for (size_t i = 0; i < sizes->count; i++) {
        if (string_equal(sizes->items[i].name, name))
            return &sizes->items[i];
    }
    return NULL;
}

bool sizes_equal(const struct sizes *left, const struct sizes *right)
{
    for (size_t i = 0; i < left->count; i++) {
        const struct named_size *other = sizes_find(right, left->items[i].name);

        if (!other || other->value != left->items[i].value)
            return false;
    }
    return left->count == right->count;
}

bool sizes_parse(const char *typed, struct sizes *out, struct error *err)
{
    struct sizes sizes = {0};

    for (const char *next = typed; *(next += strspn(next, " ,;"));) {
        AUTO_FREE char *name = xstrndup(next, strcspn(next, " =,;"));
        AUTO_TEXT struct text digits = {0};
        char *end;

        next += strlen(name);
        next += strspn(next, " =");
        for (; *next && !strchr(" ;", *next) && (*next != ',' || isdigit((unsigned char)next[1]));
             next++) {
            if (*next != ',' && *next != '_')
                text_add_char(&digits, *next);
        }

        double value = strtod(text_string(&digits), &end);
        if (digits.length == 0 || *end || sizes_find(&sizes, name))
            return fail_input(err, "give each size once, as in N = 1000, or none for the examples");
        sizes_add(&sizes, name, value);
    }

    *out = sizes;
    return true;
}

cJSON *sizes_to_json(const struct sizes *sizes)
{
    return map_write(map_sizes, sizes);
}

struct sizes sizes_from_json(const cJSON *json)
{
    struct sizes sizes = {0};

    map_read(map_sizes, json, &sizes);
    return sizes;
}

struct sizes *sizes_read_run(const cJSON *json)
{
    struct sizes *sizes = cJSON_IsObject(json) ? xcalloc(1, sizeof *sizes) : NULL;

    if (sizes)
        *sizes = sizes_from_json(json);
    return sizes;
}

void map_sizes(struct mapper *json, void *record)
{
    struct sizes *sizes = record;
    const cJSON *member;

    if (json->mode == MAPPER_WRITES) {
        for (size_t i = 0; i < sizes->count; i++)
            json_add_number(json->into, sizes->items[i].name, sizes->items[i].value);
    } else if (json->mode == MAPPER_READS && cJSON_IsObject(json->from)) {
        cJSON_ArrayForEach (member, json->from) {
            double value = NAN;

            map_read(map_number_item, member, &value);
            sizes_add(sizes, member->string, value);
        }
    }
}
