/* A benchmark's JSON, which is only ever written. */
#include "cli/bench/summary.h"

static void map_size(struct mapper *json, void *record)
{
    struct bench_size *size = record;

    map_object(json, "sizes", &size->sizes, map_sizes);
    map_number(json, "bytes", &size->bytes, MAP_ALWAYS);
    map_number(json, "flops", &size->flops, MAP_ALWAYS);
    if (size->is_modelled_elsewhere)
        map_object(json, "checked_at", &size->checked_at, map_sizes);
}

static void map_skipped(struct mapper *json, void *record)
{
    struct skipped_size *size = record;

    map_object(json, "sizes", &size->sizes, map_sizes);
    map_string(json, "reason", &size->reason, MAP_ALWAYS);
}

static void map_modelled_row(struct mapper *json, struct bench_row *row)
{
    struct estimate estimate = *row->estimate;

    map_object(json, "sizes", &estimate.sizes, map_sizes);
    map_number(json, "cycles", &row->score, MAP_ALWAYS);
    map_object(json, "estimate", &estimate, map_estimate);
    map_number(json, "limit_cycles", &row->limit_cycles, MAP_OPTIONAL);
    map_number(json, "bytes_per_cycle", &row->bytes_per_cycle, MAP_OPTIONAL);
    map_number(json, "flops_per_cycle", &row->flops_per_cycle, MAP_OPTIONAL);
    map_number(json, "share_of_limit", &estimate.throughput.share_of_limit, MAP_OPTIONAL);
    if (estimate.throughput.bound != BOUND_UNKNOWN)
        json_add_string(json->into, "bound", bound_name(estimate.throughput.bound));
}

static void map_row(struct mapper *json, void *record)
{
    struct bench_row *row = record;

    if (row->timing)
        map_timing(json, (struct result_timing *)row->timing);
    else
        map_modelled_row(json, row);
    map_number(json, "speedup", &row->speedup, MAP_OPTIONAL);
}

static void map_solution(struct mapper *json, void *record)
{
    struct solution *solution = record;
    struct result *result = solution->result;

    json_add_string(json->into, "name", solution->name);
    json_add_string(json->into, "file", solution->path);
    json_add_string(json->into, "verdict", verdict_name(result->verdict));
    json_add_string(json->into, "message", result->message);
    MAP_LIST(json, "diagnostics", result->diagnostics, result->diagnostic_count, map_diagnostic);
    MAP_LIST(json, "rows", solution->rows, solution->row_count, map_row);
}

static void map_summary(struct mapper *json, void *record)
{
    struct summary *summary = record;
    struct result *first = summary->solutions[0].result;

    json_add_string(json->into, "problem", summary->problem);
    MAP_LIST(json, "axis", summary->axis, summary->axis_count, map_string_item);
    MAP_LIST(json, "sizes", summary->sizes, summary->size_count, map_size);
    MAP_LIST(json, "skipped", summary->skipped, summary->skipped_count, map_skipped);
    json_add_string(json->into, "problem_version", first->problem_version);
    map_object(json, "device", &first->device, map_result_device);
    json_add_string(json->into, "toolkit", first->toolkit);
    MAP_LIST(json, "solutions", summary->solutions, summary->solution_count, map_solution);
    json_add_string(json->into, "baseline", summary->solutions[summary->baseline].name);
}

cJSON *summary_to_json(const struct summary *summary)
{
    return map_write(map_summary, summary);
}
