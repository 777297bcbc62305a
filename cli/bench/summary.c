#include "cli/bench/summary.h"

#include "base/memory.h"
#include "base/rounding.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MODELLED_PREFIX "modelled_"

/* Unless `to` has the member already, or `from` lacks it. */
static void copy_member(cJSON *to, const cJSON *from, const char *key)
{
    if (json_member(from, key) && !json_member(to, key))
        cJSON_AddItemToObject(to, key, cJSON_Duplicate(json_member(from, key), true));
}

static void add_ratio(cJSON *row, const char *key, double amount, double time)
{
    if (amount > 0 && time > 0)
        json_add_number(row, key, four_figures(amount / time));
}

/* What the leaderboard ranks by. */
static double row_score(const cJSON *row)
{
    return json_number(row, "median_us", json_number(row, "cycles", 0));
}

/* The emulator checks a problem's own ranked size, but models the GPU's. The figures are of the
 * latter, so it takes the other's place in the row and in the list of sizes. */
static void adopt_modelled_size(cJSON *row, cJSON *size)
{
    const cJSON *estimate = json_member(row, "estimate");
    const cJSON *sizes = json_member(estimate, "sizes");
    double nanoseconds = 1e3 * json_number(estimate, "us", 0);

    if (!sizes)
        return;

    json_set(row, "sizes", cJSON_Duplicate(sizes, true));
    if (cJSON_Compare(sizes, json_member(size, "sizes"), true))
        return;

    double bytes = four_figures(json_number(estimate, "gb_per_s", 0) * nanoseconds);
    double flops = four_figures(json_number(estimate, "gflop_per_s", 0) * nanoseconds);

    cJSON_AddItemToObject(size, "checked_at", cJSON_Duplicate(json_member(size, "sizes"), true));
    json_set(size, "sizes", cJSON_Duplicate(sizes, true));
    json_set(size, "bytes", json_create_number(bytes));
    json_set(size, "flops", json_create_number(flops));
}

/* What a GPU's timing comes with, in cycles. */
static void add_modelled_rates(cJSON *row, const cJSON *size)
{
    const cJSON *estimate = json_member(row, "estimate");
    double cycles = row_score(row);

    /* A result's two decimals are too few for a small size. */
    if (json_member(estimate, "limit_us")) {
        cJSON_DeleteItemFromObjectCaseSensitive(row, "limit_cycles");
        add_ratio(row, "limit_cycles", cycles * json_number(estimate, "limit_us", 0),
                  json_number(estimate, "us", 0));
    }
    add_ratio(row, "bytes_per_cycle", json_number(size, "bytes", 0), cycles);
    add_ratio(row, "flops_per_cycle", json_number(size, "flops", 0), cycles);
    copy_member(row, estimate, "share_of_limit");
    copy_member(row, estimate, "bound");
}

void summary_add(cJSON *summary, const char *name, const char *path, const cJSON *result)
{
    copy_member(summary, result, "problem_version");
    copy_member(summary, result, "device");
    copy_member(summary, result, "toolkit");

    cJSON *solutions = cJSON_GetObjectItemCaseSensitive(summary, "solutions");
    cJSON *solution =
        json_append_object(solutions ? solutions : cJSON_AddArrayToObject(summary, "solutions"));

    json_add_string(solution, "name", name);
    json_add_string(solution, "file", path);
    copy_member(solution, result, "verdict");
    copy_member(solution, result, "message");
    copy_member(solution, result, "diagnostics");

    bool emulated = summary_is_emulated(summary);
    cJSON *rows = cJSON_AddArrayToObject(solution, "rows");
    const cJSON *measured = json_member(result, emulated ? "modelled" : "timings");

    for (int i = 0; i < cJSON_GetArraySize(measured); i++) {
        cJSON *row = cJSON_Duplicate(cJSON_GetArrayItem(measured, i), true);
        cJSON *size = cJSON_GetArrayItem(json_member(summary, "sizes"), i);

        if (emulated) {
            adopt_modelled_size(row, size);
            add_modelled_rates(row, size);
        }
        cJSON_AddItemToArray(rows, row);
    }
}

void summary_compare(cJSON *summary, int baseline)
{
    const cJSON *solutions = json_member(summary, "solutions");
    const cJSON *base = cJSON_GetArrayItem(solutions, baseline);
    const cJSON *solution;

    json_add_string(summary, "baseline", json_string(base, "name", ""));
    cJSON_ArrayForEach (solution, solutions) {
        int size = 0;
        cJSON *row;

        cJSON_ArrayForEach (row, json_member(solution, "rows"))
            add_ratio(row, "speedup", row_score(summary_row(base, size++)), row_score(row));
    }
}

bool summary_is_emulated(const cJSON *summary)
{
    return json_string_is(json_member(summary, "device"), "kind", "cpu");
}

const cJSON *summary_estimate(const cJSON *summary)
{
    const cJSON *solution;

    cJSON_ArrayForEach (solution, json_member(summary, "solutions")) {
        const cJSON *estimate = json_member(summary_row(solution, 0), "estimate");

        if (cJSON_IsObject(estimate))
            return estimate;
    }
    return NULL;
}

char *summary_device(const cJSON *summary)
{
    const cJSON *estimate = summary_estimate(summary);

    if (estimate)
        return xformat("the CPU emulator, modelled for %s", json_string(estimate, "device", ""));
    return xstrdup(summary_is_emulated(summary)
                       ? "the CPU emulator"
                       : json_string(json_member(summary, "device"), "name", ""));
}

const cJSON *summary_row(const cJSON *solution, int size)
{
    return cJSON_GetArrayItem(json_member(solution, "rows"), size);
}

const cJSON *row_member(const cJSON *row, const char *key)
{
    if (string_starts_with(key, MODELLED_PREFIX))
        return json_member(json_member(row, "estimate"), key + strlen(MODELLED_PREFIX));
    return json_member(row, key);
}

double row_time(const cJSON *row)
{
    return json_number(json_member(row, "estimate"), "us", json_number(row, "median_us", 0));
}

double row_limit(const cJSON *row)
{
    return json_number(json_member(row, "estimate"), "limit_us", json_number(row, "limit_us", 0));
}

const char *row_doubts(const cJSON *row)
{
    bool noisy = json_is_true(row, "noisy");

    if (json_is_true(row, "throttled"))
        return noisy ? "noisy, throttled" : "throttled";
    return noisy ? "noisy" : "";
}

struct label figure_label(double value)
{
    struct label label;

    if (value >= 999.95 && value < 1e18)
        return count_label((uint64_t)llround(value));

    if (value >= 1 && value < 1000)
        snprintf(label.text, sizeof label.text, "%.*f", value < 100 ? 2 : 1, value);
    else
        snprintf(label.text, sizeof label.text, "%#.3g", value);
    return label;
}
