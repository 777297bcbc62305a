/* Maps a struct to JSON and back. One function lists the struct's members, and that one list reads,
 * writes and frees it, so the three cannot disagree:
 *
 *     static void map_point(struct mapper *json, void *record)
 *     {
 *         struct point *point = record;
 *
 *         map_number(json, "x", &point->x, MAP_ALWAYS);
 *         map_string(json, "label", &point->label, MAP_OPTIONAL);
 *     }
 *
 * Reading cannot fail: a member that is missing or of another type is read as empty. A NULL key
 * stands for the value itself, such as an item of a list of numbers. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

#include <stdint.h>

struct mapper {
    enum {
        MAPPER_READS,
        MAPPER_WRITES,
        MAPPER_FREES
    } mode;
    const cJSON *from;
    cJSON *into;
    uint64_t *missing; /* see map_keep_missing */
    uint64_t next_bit;
};

typedef void map_function(struct mapper *json, void *record);

/* `record` starts as zeros. */
void map_read(map_function *map, const cJSON *json, void *record);
cJSON *map_write(map_function *map, const void *record);

/* Frees what the record points to, but not the record. */
void map_free(map_function *map, void *record);

/* How a member is written when it is empty: 0, false or NULL. */
enum map_presence {
    MAP_ALWAYS, /* as it is. Such a string is never NULL once it has been read */
    MAP_OR_NULL,
    MAP_OPTIONAL, /* not at all */
};

void map_string(struct mapper *json, const char *key, char **string, enum map_presence presence);
void map_chars(struct mapper *json, const char *key, char *chars, size_t size);
void map_bool(struct mapper *json, const char *key, bool *flag, enum map_presence presence);
void map_number(struct mapper *json, const char *key, double *number, enum map_presence presence);
void map_uint32(struct mapper *json, const char *key, uint32_t *number, enum map_presence presence);
void map_uint64(struct mapper *json, const char *key, uint64_t *number, enum map_presence presence);

/* An enum, by its name in `names`. Any other name is read as `count`, which is the empty value. */
void map_enum(struct mapper *json, const char *key, unsigned *value, const char *const *names,
              unsigned count, enum map_presence presence);

/* For a member that may be there though it is empty. Map it only if this gives true. */
bool map_is_present(struct mapper *json, const char *key, bool *is_present);

/* A struct within the record. */
void map_object(struct mapper *json, const char *key, void *object, map_function *map);

/* A struct on the heap that may be NULL, an array of fixed length, and a list that xgrow sizes. */
#define MAP_POINTER(json, key, pointer, map, presence) \
    map_pointer(json, key, &(pointer), sizeof *(pointer), map, presence)
#define MAP_ARRAY(json, key, items, map) \
    map_array(json, key, items, COUNT_OF(items), sizeof *(items), map)
#define MAP_LIST(json, key, items, count, map) \
    map_list(json, key, &(items), &(count), sizeof *(items), map)

void map_pointer(struct mapper *json, const char *key, void *pointer, size_t size,
                 map_function *map, enum map_presence presence);
void map_array(struct mapper *json, const char *key, void *items, size_t count, size_t size,
               map_function *map);
void map_list(struct mapper *json, const char *key, void *items, size_t *count, size_t size,
              map_function *map);

/* For the items of lists. */
map_function map_string_item, map_number_item, map_uint32_item, map_uint64_item;

/* For stored JSON, which an earlier release may have written with fewer members. Called first, it
 * notes the members that are missing, and the record is written without them too. */
void map_keep_missing(struct mapper *json, uint64_t *missing);
