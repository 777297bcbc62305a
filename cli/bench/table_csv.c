#include "cli/bench/table.h"

#include "base/csv.h"
#include "base/memory.h"
#include "cli/bench/summary.h"

#include <string.h>

static const char *const gpu_keys[] = {
    "median_us",      "p20_us", "p80_us",  "rounds", "gb_per_s",  "gflop_per_s", "limit_us",
    "share_of_limit", "bound",  "speedup", "noisy",  "throttled", NULL,
};

static const char *const emulator_keys[] = {
    "cycles",
    "bytes_per_cycle",
    "flops_per_cycle",
    "limit_cycles",
    "share_of_limit",
    "bound",
    "speedup",
    "modelled_us",
    "modelled_gb_per_s",
    "modelled_gflop_per_s",
    "modelled_device",
    "modelled_median_error",
    NULL,
};

/* Adds a cell and its comma. A number goes in bare, so that a negative one stays a number. */
static void add_value(struct text *csv, const cJSON *value)
{
    if (value && cJSON_IsString(value)) {
        csv_add_row(csv, (const char *const[]){value->valuestring}, 1);
        csv->length -= strlen("\r\n");
    } else if (value && cJSON_IsNumber(value)) {
        text_format(csv, "%.15g", value->valuedouble);
    } else if (cJSON_IsBool(value)) {
        text_add(csv, cJSON_IsTrue(value) ? "true" : "false");
    }
    text_add_char(csv, ',');
}

static void add_headings(struct text *csv, const cJSON *size, const char *const *keys)
{
    const cJSON *scalar;

    text_add(csv, "solution,");
    cJSON_ArrayForEach (scalar, json_member(size, "sizes"))
        text_format(csv, "%s,", scalar->string);
    for (; *keys; keys++)
        text_format(csv, "%s,", *keys);
    text_add(csv, "device,verdict,message\r\n");
}

/* The first size that has no row has the solution's verdict; those after it were not run. */
static void add_solution(struct text *csv, const cJSON *summary, const cJSON *solution,
                         const char *const *keys)
{
    const cJSON *sizes = json_member(summary, "sizes");
    int passed = cJSON_GetArraySize(json_member(solution, "rows"));

    for (int i = 0; i < cJSON_GetArraySize(sizes); i++) {
        const cJSON *scalar;
        const char *ending[] = {
            json_string(json_member(summary, "device"), "name", ""),
            i < passed    ? "accepted"
            : i == passed ? json_string(solution, "verdict", "")
                          : "not_run",
            i == passed ? json_string(solution, "message", "") : "",
        };

        add_value(csv, json_member(solution, "name"));
        cJSON_ArrayForEach (scalar, json_member(cJSON_GetArrayItem(sizes, i), "sizes"))
            add_value(csv, scalar);
        for (const char *const *key = keys; *key; key++)
            add_value(csv, row_member(summary_row(solution, i), *key));
        csv_add_row(csv, ending, COUNT_OF(ending));
    }
}

char *table_csv(const cJSON *summary)
{
    const char *const *keys = summary_is_emulated(summary) ? emulator_keys : gpu_keys;
    struct text csv = {0};
    const cJSON *solution;

    add_headings(&csv, cJSON_GetArrayItem(json_member(summary, "sizes"), 0), keys);
    cJSON_ArrayForEach (solution, json_member(summary, "solutions"))
        add_solution(&csv, summary, solution, keys);
    return text_take(&csv);
}
