#include "cli/bench/summary.h"

#include "base/rounding.h"

#include "runner/emulator/emulator.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

/* What a GPU's timing comes with, in the emulator's terms. */
static void add_modelled_rates(cJSON *row, const cJSON *size)
{
    double bytes = json_number(size, "bytes", 0);
    double flops = json_number(size, "flops", 0);
    double limit = emulator_limit_cycles(bytes, flops);
    bool computes = emulator_limit_cycles(0, flops) > emulator_limit_cycles(bytes, 0);

    /* A result's two decimals are too few for a small size. */
    cJSON_DeleteItemFromObjectCaseSensitive(row, "limit_cycles");
    add_ratio(row, "limit_cycles", limit, 1);
    add_ratio(row, "bytes_per_cycle", bytes, row_time(row));
    add_ratio(row, "flops_per_cycle", flops, row_time(row));
    add_ratio(row, "share_of_limit", limit, row_time(row));
    if (limit > 0)
        json_add_string(row, "bound", computes ? "compute" : "memory");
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

        if (emulated)
            add_modelled_rates(row, cJSON_GetArrayItem(json_member(summary, "sizes"), i));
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
            add_ratio(row, "speedup", row_time(summary_row(base, size++)), row_time(row));
    }
}

bool summary_is_emulated(const cJSON *summary)
{
    return json_string_is(json_member(summary, "device"), "kind", "cpu");
}

const char *summary_device(const cJSON *summary)
{
    return summary_is_emulated(summary) ? "the CPU emulator, in modelled cycles"
                                        : json_string(json_member(summary, "device"), "name", "");
}

const cJSON *summary_row(const cJSON *solution, int size)
{
    return cJSON_GetArrayItem(json_member(solution, "rows"), size);
}

double row_time(const cJSON *row)
{
    return json_number(row, "median_us", json_number(row, "cycles", 0));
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
