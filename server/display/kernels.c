#include "server/display/kernels.h"

#include "base/memory.h"
#include "server/display/display.h"
#include "server/display/labels.h"

#include <math.h>

#define FULL_OCCUPANCY 0.995
#define NOTABLE_REST 0.05

struct term {
    const char *name; /* in a result; NULL ends a list */
    const char *words;
    const char *meaning;
};

static const struct term bounds[] = {
    {"memory", "memory bandwidth",
     "The time goes on moving data to and from the card's main memory."},
    {"l2", "L2 cache", "The time goes on fetching data from the cache that all blocks share."},
    {"l1", "L1 and shared memory",
     "The time goes on loads and stores, though their data is close by."},
    {"compute", "instructions",
     "The time goes on running instructions: arithmetic, indexing and branches."},
    {"atomics", "atomics", "The time goes on atomics that queue for the same address."},
    {"latency", "waiting",
     "Threads wait for earlier results, and too few others are ready to fill the time."},
    {"launch", "launching",
     "Starting the launches and their blocks takes longer than the work in them."},
    {"", "something unknown",
     "A GPU gives only a kernel's time, and this one's does not show its cause."},
    {0},
};

static const struct term occupancy_limits[] = {
    {"threads", "limited by block size",
     "Blocks of this size leave a gap too small for another block."},
    {"blocks", "blocks too small",
     "A multiprocessor holds only so many blocks, and these are too small to fill it."},
    {"registers", "limited by registers",
     "The threads' registers leave no room for another block."},
    {"shared_memory", "limited by shared memory",
     "The blocks' shared memory leaves no room for another."},
    {"grid", "too few blocks", "The grid does not have enough blocks to fill the card."},
    {0},
};

static const struct term occupancy = {
    "occupancy", "occupancy",
    "The share of the card's room for threads that is in use. More threads hide waiting."};

static void explain(cJSON *terms, const struct term *term)
{
    const cJSON *known;

    cJSON_ArrayForEach (known, terms) {
        if (json_string_is(known, "term", term->words))
            return;
    }

    cJSON *entry = json_append_object(terms);
    json_add_string(entry, "term", term->words);
    json_add_string(entry, "meaning", term->meaning);
}

/* The words for a name, which it adds to `terms`. A name from a later judge stands for itself. */
static const char *use_term(cJSON *terms, const struct term *list, const char *name)
{
    for (const struct term *term = list; term->name; term++) {
        if (string_equal(term->name, name)) {
            explain(terms, term);
            return term->words;
        }
    }
    return name;
}

/* "97,657" or "32 × 8": without the last dimensions, if they are 1. */
static char *describe_extents(const cJSON *extents)
{
    int count = cJSON_GetArraySize(extents);
    struct text text = {0};

    while (count > 1 && cJSON_GetNumberValue(cJSON_GetArrayItem(extents, count - 1)) == 1)
        count--;
    for (int axis = 0; axis < count; axis++)
        text_format(&text, "%s%s", axis ? " × " : "",
                    whole_label(cJSON_GetNumberValue(cJSON_GetArrayItem(extents, axis))).text);
    return text_take(&text);
}

static void add_shape(cJSON *row, const cJSON *launch)
{
    double shared = json_number(launch, "shared_bytes", 0);

    json_add_string(row, "kernel", json_string(launch, "kernel", ""));
    json_add_string(row, "count", whole_label(json_number(launch, "count", 0)).text);
    display_add(row, "grid", describe_extents(json_member(launch, "grid")));
    display_add(row, "block", describe_extents(json_member(launch, "block")));
    json_add_string(row, "registers", whole_label(json_number(launch, "registers", 0)).text);
    json_add_string(row, "shared",
                    shared >= 1 && shared < GIB ? bytes_label((uint64_t)shared).text : "none");
}

static void add_cost(cJSON *row, const cJSON *launch, bool modelled, cJSON *terms)
{
    double filled = json_number(launch, "occupancy", 0);
    double share = json_number(launch, "share", 0);
    double time = json_number(launch, "us", 0);

    json_add_string(row, "occupancy", percent_label(filled).text);
    if (filled < FULL_OCCUPANCY)
        json_add_string(
            row, "held_by",
            use_term(terms, occupancy_limits, json_string(launch, "occupancy_limit", "")));

    json_add_string(row, "time",
                    modelled ? rough_duration_label(time).text : duration_label(time).text);
    json_add_string(row, "share", percent_label(share).text);
    json_add_number(row, "share_width", round(100 * fmax(0, fmin(share, 1))));
    json_add_string(row, "bound", use_term(terms, bounds, json_string(launch, "bound", "")));
}

/* The launches are of the last size that was timed or modelled. */
static char *describe_sizes(const cJSON *result, bool modelled)
{
    const cJSON *sizes = json_member(result, modelled ? "modelled" : "timings");
    const cJSON *last = cJSON_GetArrayItem(sizes, cJSON_GetArraySize(sizes) - 1);

    return display_sizes(json_member(modelled ? json_member(last, "estimate") : last, "sizes"));
}

void kernels_add(cJSON *view, const cJSON *result)
{
    const cJSON *launches = json_member(result, "launches");
    bool modelled = json_string_is(json_member(result, "device"), "kind", "cpu");
    const cJSON *launch;
    double rest = 1;

    if (cJSON_GetArraySize(launches) == 0)
        return;

    cJSON *kernels = cJSON_AddObjectToObject(view, "kernels");
    cJSON *rows = cJSON_AddArrayToObject(kernels, "rows");
    cJSON *terms = cJSON_AddArrayToObject(kernels, "terms");

    display_add(kernels, "sizes", describe_sizes(result, modelled));
    cJSON_AddBoolToObject(kernels, "modelled", modelled);
    explain(terms, &occupancy);

    cJSON_ArrayForEach (launch, launches) {
        cJSON *row = json_append_object(rows);

        add_shape(row, launch);
        add_cost(row, launch, modelled, terms);
        rest -= json_number(launch, "share", 0);
    }

    if (rest >= NOTABLE_REST)
        display_add(
            kernels, "rest",
            xformat("The other %s of the time goes on starting the call, copies or host code.",
                    percent_label(rest).text));
}
