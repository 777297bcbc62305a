#include "base/json_map.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

void map_read(map_function *map, const cJSON *json, void *record)
{
    map(&(struct mapper){MAPPER_READS, .from = json}, record);
}

cJSON *map_write(map_function *map, const void *record)
{
    struct mapper json = {MAPPER_WRITES, .into = cJSON_CreateObject()};

    map(&json, (void *)record);
    return json.into;
}

void map_free(map_function *map, void *record)
{
    map(&(struct mapper){MAPPER_FREES}, record);
}

void map_keep_missing(struct mapper *json, uint64_t *missing)
{
    json->missing = missing;
    json->next_bit = 1;
}

/* The member's bit in `missing`; 0 if it has none. */
static uint64_t take_bit(struct mapper *json, enum map_presence presence)
{
    uint64_t bit = presence == MAP_OPTIONAL ? 0 : json->next_bit;

    if (bit)
        json->next_bit <<= 1;
    return bit;
}

static const cJSON *get(struct mapper *json, const char *key, enum map_presence presence)
{
    const cJSON *value = key ? json_member(json->from, key) : json->from;
    uint64_t bit = take_bit(json, presence);

    if (bit && !value)
        *json->missing |= bit;
    return value;
}

/* Takes the value. */
static void put(struct mapper *json, const char *key, enum map_presence presence, bool is_empty,
                cJSON *value)
{
    uint64_t bit = take_bit(json, presence);

    if ((bit && (*json->missing & bit)) || (is_empty && presence == MAP_OPTIONAL)) {
        cJSON_Delete(value);
        return;
    }
    if (is_empty && presence == MAP_OR_NULL) {
        cJSON_Delete(value);
        value = cJSON_CreateNull();
    }

    if (key) {
        cJSON_AddItemToObject(json->into, key, value);
    } else {
        cJSON_Delete(json->into);
        json->into = value;
    }
}

void map_string(struct mapper *json, const char *key, char **string, enum map_presence presence)
{
    if (json->mode == MAPPER_READS) {
        const char *found = cJSON_GetStringValue(get(json, key, presence));

        *string = found || presence == MAP_ALWAYS ? xstrdup(found ? found : "") : NULL;
    } else if (json->mode == MAPPER_WRITES) {
        put(json, key, presence, !*string, json_create_string(*string ? *string : ""));
    } else {
        free(*string);
    }
}

void map_chars(struct mapper *json, const char *key, char *chars, size_t size)
{
    if (json->mode == MAPPER_READS) {
        const char *found = cJSON_GetStringValue(get(json, key, MAP_ALWAYS));

        snprintf(chars, size, "%s", found ? found : "");
    } else if (json->mode == MAPPER_WRITES) {
        put(json, key, MAP_ALWAYS, false, json_create_string(chars));
    }
}

void map_bool(struct mapper *json, const char *key, bool *flag, enum map_presence presence)
{
    if (json->mode == MAPPER_READS)
        *flag = cJSON_IsTrue(get(json, key, presence));
    else if (json->mode == MAPPER_WRITES)
        put(json, key, presence, !*flag, cJSON_CreateBool(*flag));
}

/* Undoes json_create_number. */
static double read_number(const cJSON *value, double fallback)
{
    const char *word = cJSON_GetStringValue(value);

    if (word &&
        (string_equal(word, "nan") || string_equal(word, "inf") || string_equal(word, "-inf")))
        return strtod(word, NULL);
    return cJSON_IsNumber(value) ? cJSON_GetNumberValue(value) : fallback;
}

void map_number(struct mapper *json, const char *key, double *number, enum map_presence presence)
{
    if (json->mode == MAPPER_READS)
        *number = read_number(get(json, key, presence), *number);
    else if (json->mode == MAPPER_WRITES)
        put(json, key, presence, *number == 0, json_create_number(*number));
}

void map_uint32(struct mapper *json, const char *key, uint32_t *number, enum map_presence presence)
{
    double value = *number;

    map_number(json, key, &value, presence);
    if (json->mode == MAPPER_READS)
        *number = value > 0 && value < 0x1p32 ? (uint32_t)value : 0;
}

void map_uint64(struct mapper *json, const char *key, uint64_t *number, enum map_presence presence)
{
    double value = (double)*number;

    map_number(json, key, &value, presence);
    if (json->mode == MAPPER_READS)
        *number = value > 0 && value < 0x1p64 ? (uint64_t)value : 0;
}

void map_enum(struct mapper *json, const char *key, unsigned *value, const char *const *names,
              unsigned count, enum map_presence presence)
{
    if (json->mode == MAPPER_READS) {
        const char *name = cJSON_GetStringValue(get(json, key, presence));

        for (*value = 0; *value < count; ++*value) {
            if (name && names[*value] && string_equal(names[*value], name))
                break;
        }
    } else if (json->mode == MAPPER_WRITES) {
        bool is_named = *value < count && names[*value];

        put(json, key, presence, !is_named, cJSON_CreateString(is_named ? names[*value] : ""));
    }
}

bool map_is_present(struct mapper *json, const char *key, bool *is_present)
{
    if (json->mode == MAPPER_READS) {
        const cJSON *value = json_member(json->from, key);

        *is_present = value && !cJSON_IsNull(value);
    }
    return *is_present;
}

void map_object(struct mapper *json, const char *key, void *object, map_function *map)
{
    if (json->mode == MAPPER_READS)
        map_read(map, get(json, key, MAP_ALWAYS), object);
    else if (json->mode == MAPPER_WRITES)
        put(json, key, MAP_ALWAYS, false, map_write(map, object));
    else
        map_free(map, object);
}

void map_array(struct mapper *json, const char *key, void *items, size_t count, size_t size,
               map_function *map)
{
    char *bytes = items;

    if (json->mode == MAPPER_READS) {
        const cJSON *array = get(json, key, MAP_ALWAYS);
        const cJSON *value = array && cJSON_IsArray(array) ? array->child : NULL;

        for (size_t i = 0; i < count; i++, value = value ? value->next : NULL)
            map_read(map, value, bytes + i * size);
    } else if (json->mode == MAPPER_WRITES) {
        cJSON *array = cJSON_CreateArray();

        for (size_t i = 0; i < count; i++)
            cJSON_AddItemToArray(array, map_write(map, bytes + i * size));
        put(json, key, MAP_ALWAYS, false, array);
    } else {
        for (size_t i = 0; i < count; i++)
            map_free(map, bytes + i * size);
    }
}

void map_pointer(struct mapper *json, const char *key, void *pointer, size_t size,
                 map_function *map, enum map_presence presence)
{
    void **object = pointer;

    if (json->mode == MAPPER_READS) {
        const cJSON *value = get(json, key, presence);

        *object = cJSON_IsObject(value) || cJSON_IsArray(value) ? xcalloc(1, size) : NULL;
        if (*object)
            map_read(map, value, *object);
    } else if (json->mode == MAPPER_WRITES) {
        put(json, key, presence, !*object, *object ? map_write(map, *object) : cJSON_CreateNull());
    } else if (*object) {
        map_free(map, *object);
        free(*object);
    }
}

void map_list(struct mapper *json, const char *key, void *items, size_t *count, size_t size,
              map_function *map)
{
    void **list = items;

    if (json->mode == MAPPER_READS) {
        const cJSON *array = key ? json_member(json->from, key) : json->from;

        for (int left = cJSON_IsArray(array) ? cJSON_GetArraySize(array) : 0; left > 0; left--)
            *list = xgrow(*list, (*count)++, size);
    }

    map_array(json, key, *list, *count, size, map);
    if (json->mode == MAPPER_FREES)
        free(*list);
}

void map_string_item(struct mapper *json, void *record)
{
    map_string(json, NULL, record, MAP_ALWAYS);
}

void map_number_item(struct mapper *json, void *record)
{
    map_number(json, NULL, record, MAP_ALWAYS);
}

void map_uint32_item(struct mapper *json, void *record)
{
    map_uint32(json, NULL, record, MAP_ALWAYS);
}

void map_uint64_item(struct mapper *json, void *record)
{
    map_uint64(json, NULL, record, MAP_ALWAYS);
}
