/* A result's JSON. Each function reads, writes and frees one struct: see base/json_map.h. */
#include "runner/core/result.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

const char *const score_unit_names[] = {"us", "cycles", NULL};
static const char *const severity_names[SEVERITY_COUNT] = {"ok", "hint", "warning", "error"};

static const char *const bound_names[BOUND_COUNT] = {
    [BOUND_MEMORY] = "memory",   [BOUND_L2] = "l2",           [BOUND_L1] = "l1",
    [BOUND_COMPUTE] = "compute", [BOUND_ATOMICS] = "atomics", [BOUND_LATENCY] = "latency",
    [BOUND_LAUNCH] = "launch",
};

const char *score_unit_name(enum score_unit unit)
{
    return score_unit_names[unit];
}

const char *severity_name(enum severity severity)
{
    return severity < SEVERITY_COUNT ? severity_names[severity] : "";
}

const char *bound_name(enum bound bound)
{
    return bound < BOUND_COUNT ? bound_names[bound] : "";
}

/* One that this release does not know is the judge's error. */
static void map_verdict(struct mapper *json, enum verdict *verdict)
{
    const char *names[VERDICT_COUNT];

    for (enum verdict each = 0; each < VERDICT_COUNT; each++)
        names[each] = verdict_name(each);
    map_enum(json, "verdict", verdict, names, VERDICT_COUNT, MAP_ALWAYS);
    if (*verdict == VERDICT_COUNT)
        *verdict = VERDICT_JUDGE_ERROR;
}

static void map_score(struct mapper *json, void *record)
{
    struct score *score = record;

    map_number(json, "value", &score->value, MAP_ALWAYS);
    map_enum(json, "unit", &score->unit, score_unit_names, SCORE_UNIT_COUNT, MAP_ALWAYS);
}

static void map_limits(struct mapper *json, void *record)
{
    struct card_limits *limits = record;

    map_number(json, "gb_per_s", &limits->gb_per_s, MAP_ALWAYS);
    map_number(json, "gflop_per_s", &limits->gflop_per_s, MAP_ALWAYS);
}

void map_result_device(struct mapper *json, void *record)
{
    const char *kinds[] = {device_kind_name(DEVICE_GPU), device_kind_name(DEVICE_CPU)};
    struct result_device *device = record;

    map_enum(json, "kind", &device->kind, kinds, DEVICE_KIND_COUNT, MAP_OPTIONAL);
    map_string(json, "name", &device->name, MAP_ALWAYS);
    map_string(json, "model", &device->model, MAP_OPTIONAL);
    map_string(json, "fallback", &device->fallback, MAP_OPTIONAL);
    map_string(json, "driver", &device->driver, MAP_OPTIONAL);
    if (json->mode == MAPPER_READS || device->driver)
        map_object(json, "limits", &device->limits, map_limits);
}

static void map_wrong_element(struct mapper *json, void *record)
{
    struct wrong_element *element = record;

    MAP_LIST(json, "index", element->index, element->dimensions, map_uint64_item);
    map_number(json, "expected", &element->expected, MAP_ALWAYS);
    map_number(json, "actual", &element->actual, MAP_ALWAYS);
    map_bool(json, "unwritten", &element->unwritten, MAP_ALWAYS);
}

static void map_wrong_map(struct mapper *json, void *record)
{
    struct wrong_map *map = record;

    MAP_ARRAY(json, "shape", map->shape, map_uint64_item);
    MAP_ARRAY(json, "cell", map->cell, map_uint64_item);
    MAP_LIST(json, "rows", map->rows, map->row_count, map_string_item);
}

static void map_pattern(struct mapper *json, void *record)
{
    static const char *const kinds[PATTERN_KIND_COUNT] = {
        [PATTERN_TRANSPOSED] = "transposed", [PATTERN_SHIFTED] = "shifted",
        [PATTERN_FACTOR] = "factor",         [PATTERN_FIRST_ONLY] = "first_only",
        [PATTERN_LAST_ONLY] = "last_only",   [PATTERN_REVERSED] = "reversed",
        [PATTERN_OFFSET] = "offset",
    };
    static const char *const units[SHIFT_UNIT_COUNT] = {"element", "row"};
    struct pattern *pattern = record;

    map_enum(json, "kind", &pattern->kind, kinds, PATTERN_KIND_COUNT, MAP_ALWAYS);
    if (pattern->kind == PATTERN_SHIFTED) {
        map_number(json, "by", &pattern->shift, MAP_ALWAYS);
        map_enum(json, "unit", &pattern->shift_unit, units, SHIFT_UNIT_COUNT, MAP_ALWAYS);
    } else if (pattern->kind == PATTERN_FACTOR) {
        map_number(json, "factor", &pattern->factor, MAP_ALWAYS);
    } else if (pattern->kind == PATTERN_OFFSET) {
        map_number(json, "offset", &pattern->offset, MAP_ALWAYS);
    } else if (pattern->kind == PATTERN_FIRST_ONLY || pattern->kind == PATTERN_LAST_ONLY) {
        /* A run has only its length there. */
        size_t is_run = json->mode == MAPPER_READS
                            ? cJSON_GetArraySize(json_member(json->from, "extent")) == 1
                            : pattern->extent[0] == 0;

        map_array(json, "extent", pattern->extent + is_run, 2 - is_run, sizeof(uint64_t),
                  map_uint64_item);
    }
}

static void map_mismatch(struct mapper *json, void *record)
{
    struct result_mismatch *mismatch = record;

    map_string(json, "buffer", &mismatch->buffer, MAP_ALWAYS);
    map_uint64(json, "wrong", &mismatch->wrong, MAP_ALWAYS);
    map_uint64(json, "total", &mismatch->total, MAP_ALWAYS);
    map_uint64(json, "unwritten", &mismatch->unwritten, MAP_ALWAYS);
    MAP_LIST(json, "first", mismatch->first, mismatch->first_count, map_wrong_element);
    MAP_POINTER(json, "map", mismatch->map, map_wrong_map, MAP_OPTIONAL);
    MAP_POINTER(json, "pattern", mismatch->pattern, map_pattern, MAP_OPTIONAL);
}

static void map_case(struct mapper *json, void *record)
{
    struct result_case *one = record;

    map_string(json, "name", &one->name, MAP_ALWAYS);
    map_verdict(json, &one->verdict);
    map_bool(json, "hidden", &one->hidden, MAP_OPTIONAL);
    if (one->hidden)
        return;

    map_object(json, "sizes", &one->sizes, map_sizes);
    map_number(json, "run_ms", &one->run_ms, MAP_ALWAYS);
    map_bool(json, "ranked", &one->ranked, MAP_OPTIONAL);
    MAP_POINTER(json, "mismatch", one->mismatch, map_mismatch, MAP_OPTIONAL);
}

void map_diagnostic(struct mapper *json, void *record)
{
    struct diagnostic *diagnostic = record;

    map_string(json, "kind", &diagnostic->kind, MAP_ALWAYS);
    map_enum(json, "severity", &diagnostic->severity, severity_names, SEVERITY_COUNT, MAP_ALWAYS);
    map_uint32(json, "line", &diagnostic->line, MAP_OPTIONAL);
    map_string(json, "message", &diagnostic->message, MAP_ALWAYS);
    map_uint32(json, "other_line", &diagnostic->other_line, MAP_OPTIONAL);
    if (map_is_present(json, "saves_us", &diagnostic->has_saving))
        map_number(json, "saves_us", &diagnostic->saves_us, MAP_ALWAYS);
    map_string(json, "device", &diagnostic->device, MAP_OPTIONAL);
}

static void map_throughput(struct mapper *json, struct throughput *throughput)
{
    map_number(json, "gb_per_s", &throughput->gb_per_s, MAP_OPTIONAL);
    map_number(json, "gflop_per_s", &throughput->gflop_per_s, MAP_OPTIONAL);
    map_number(json, "limit_us", &throughput->limit_us, MAP_OPTIONAL);
    map_number(json, "share_of_limit", &throughput->share_of_limit, MAP_OPTIONAL);
    map_enum(json, "bound", &throughput->bound, bound_names, BOUND_COUNT, MAP_OPTIONAL);
}

void map_timing(struct mapper *json, void *record)
{
    struct result_timing *timing = record;

    map_object(json, "sizes", &timing->sizes, map_sizes);
    map_number(json, "median_us", &timing->median_us, MAP_ALWAYS);
    map_number(json, "p20_us", &timing->p20_us, MAP_ALWAYS);
    map_number(json, "p80_us", &timing->p80_us, MAP_ALWAYS);
    map_uint64(json, "rounds", &timing->rounds, MAP_ALWAYS);
    map_throughput(json, &timing->throughput);
    map_bool(json, "noisy", &timing->noisy, MAP_ALWAYS);
    map_bool(json, "throttled", &timing->throttled, MAP_ALWAYS);
}

void map_estimate(struct mapper *json, void *record)
{
    struct estimate *estimate = record;

    map_chars(json, "device", estimate->device, sizeof estimate->device);
    map_object(json, "sizes", &estimate->sizes, map_sizes);
    map_number(json, "us", &estimate->us, MAP_ALWAYS);
    map_number(json, "median_error", &estimate->median_error, MAP_ALWAYS);
    map_throughput(json, &estimate->throughput);
    map_object(json, "limits", &estimate->limits, map_limits);
}

static void map_modelled_size(struct mapper *json, void *record)
{
    struct modelled_size *size = record;

    map_object(json, "sizes", &size->sizes, map_sizes);
    map_number(json, "cycles", &size->cycles, MAP_ALWAYS);
    if (map_is_present(json, "limit_cycles", &size->has_limit))
        map_number(json, "limit_cycles", &size->limit_cycles, MAP_ALWAYS);
    MAP_POINTER(json, "estimate", size->estimate, map_estimate, MAP_OPTIONAL);
}

static void map_launch(struct mapper *json, void *record)
{
    static const char *const limits[OCCUPANCY_LIMIT_COUNT] = {
        [OCCUPANCY_BY_THREADS] = "threads",     [OCCUPANCY_BY_BLOCKS] = "blocks",
        [OCCUPANCY_BY_REGISTERS] = "registers", [OCCUPANCY_BY_SHARED_MEMORY] = "shared_memory",
        [OCCUPANCY_BY_GRID] = "grid",
    };
    struct launch_row *row = record;

    map_chars(json, "kernel", row->kernel, sizeof row->kernel);
    map_uint64(json, "count", &row->count, MAP_ALWAYS);
    MAP_ARRAY(json, "grid", row->shape.grid, map_uint32_item);
    MAP_ARRAY(json, "block", row->shape.block, map_uint32_item);
    map_uint32(json, "registers", &row->registers, MAP_ALWAYS);
    map_uint32(json, "shared_bytes", &row->shared_bytes, MAP_ALWAYS);
    map_number(json, "occupancy", &row->occupancy, MAP_ALWAYS);
    map_enum(json, "occupancy_limit", &row->occupancy_limit, limits, OCCUPANCY_LIMIT_COUNT,
             MAP_OR_NULL);
    map_enum(json, "bound", &row->bound, bound_names, BOUND_COUNT, MAP_OR_NULL);
    map_number(json, "us", &row->us, MAP_ALWAYS);
    map_number(json, "share", &row->share, MAP_ALWAYS);
}

static void map_stages(struct mapper *json, void *record)
{
    static const char *const keys[GRADING_STAGE_COUNT] = {
        "compile_ms", "wait_ms", "load_ms", "test_ms", "time_ms", "larger_ms", "model_ms",
    };
    struct stage_time *stages = record;

    for (size_t i = 0; i < GRADING_STAGE_COUNT; i++) {
        if (map_is_present(json, keys[i], &stages[i].reached))
            map_number(json, keys[i], &stages[i].ms, MAP_ALWAYS);
    }
}

static void map_profile_line(struct mapper *json, void *record)
{
    struct line_profile *line = record;

    map_uint64(json, "line", &line->line, MAP_ALWAYS);
    map_uint64(json, "instructions", &line->instructions, MAP_ALWAYS);
    map_uint64(json, "sectors_requested", &line->sectors_requested, MAP_ALWAYS);
    map_uint64(json, "sectors_needed", &line->sectors_needed, MAP_ALWAYS);
    map_uint64(json, "bank_conflicts", &line->bank_conflicts, MAP_ALWAYS);
}

static void map_profile(struct mapper *json, void *record)
{
    struct result_profile *profile = record;

    map_object(json, "sizes", &profile->sizes, map_sizes);
    MAP_LIST(json, "lines", profile->lines, profile->line_count, map_profile_line);
}

static void map_run(struct mapper *json, struct code_run *run, const char *language)
{
    map_uint32(json, "line", &run->line, MAP_ALWAYS);
    MAP_LIST(json, language, run->statements, run->statement_count, map_string_item);
}

static void map_ptx_run(struct mapper *json, void *record)
{
    map_run(json, record, "ptx");
}

static void map_sass_run(struct mapper *json, void *record)
{
    map_run(json, record, "sass");
}

static void map_ptx_function(struct mapper *json, void *record)
{
    struct code_function *function = record;

    map_string(json, "name", &function->name, MAP_ALWAYS);
    MAP_LIST(json, "lines", function->runs, function->run_count, map_ptx_run);
}

static void map_sass_function(struct mapper *json, void *record)
{
    struct code_function *function = record;

    map_string(json, "name", &function->name, MAP_ALWAYS);
    MAP_LIST(json, "lines", function->runs, function->run_count, map_sass_run);
}

static void map_ptx(struct mapper *json, void *record)
{
    struct code *code = record;

    MAP_LIST(json, NULL, code->functions, code->function_count, map_ptx_function);
}

static void map_sass(struct mapper *json, void *record)
{
    struct result_sass *sass = record;

    map_string(json, "architecture", &sass->architecture, MAP_ALWAYS);
    MAP_LIST(json, "functions", sass->code.functions, sass->code.function_count, map_sass_function);
    map_string(json, "message", &sass->message, MAP_OPTIONAL);
}

static void map_second_opinion(struct mapper *json, void *record)
{
    struct second_opinion *opinion = record;

    map_verdict(json, &opinion->verdict);
    map_string(json, "message", &opinion->message, MAP_ALWAYS);
}

static void map_finding(struct mapper *json, void *record)
{
    struct check_finding *finding = record;

    map_string(json, "kind", &finding->kind, MAP_ALWAYS);
    map_enum(json, "severity", &finding->severity, severity_names, SEVERITY_COUNT, MAP_ALWAYS);
    map_string(json, "message", &finding->message, MAP_ALWAYS);
}

static void map_check(struct mapper *json, void *record)
{
    struct problem_check *check = record;

    map_bool(json, "passed", &check->passed, MAP_ALWAYS);
    MAP_LIST(json, "findings", check->findings, check->finding_count, map_finding);
}

static void map_result(struct mapper *json, void *record)
{
    struct result *result = record;

    map_keep_missing(json, &result->missing_members);
    map_string(json, "problem", &result->problem, MAP_ALWAYS);
    map_verdict(json, &result->verdict);
    map_string(json, "message", &result->message, MAP_ALWAYS);
    map_object(json, "device", &result->device, map_result_device);
    map_string(json, "toolkit", &result->toolkit, MAP_OR_NULL);
    map_string(json, "problem_version", &result->problem_version, MAP_OR_NULL);
    MAP_LIST(json, "cases", result->cases, result->case_count, map_case);
    MAP_LIST(json, "left_out", result->left_out, result->left_out_count, map_sizes);
    MAP_LIST(json, "diagnostics", result->diagnostics, result->diagnostic_count, map_diagnostic);
    map_string(json, "compiler_output", &result->compiler_output, MAP_ALWAYS);
    map_string(json, "stdout", &result->printed, MAP_ALWAYS);
    MAP_LIST(json, "timings", result->timings, result->timing_count, map_timing);
    MAP_LIST(json, "modelled", result->modelled, result->modelled_count, map_modelled_size);
    MAP_POINTER(json, "estimate", result->estimate, map_estimate, MAP_OR_NULL);
    MAP_LIST(json, "launches", result->launches, result->launch_count, map_launch);
    map_object(json, "stages", result->stages, map_stages);

    MAP_POINTER(json, "profile", result->profile, map_profile, MAP_OPTIONAL);
    MAP_POINTER(json, "ptx", result->ptx, map_ptx, MAP_OPTIONAL);
    MAP_POINTER(json, "score", result->score, map_score, MAP_OPTIONAL);
    MAP_POINTER(json, "emulator", result->emulator, map_second_opinion, MAP_OPTIONAL);
    MAP_POINTER(json, "sass", result->sass, map_sass, MAP_OPTIONAL);
    if (map_is_present(json, "sass_available", &result->tells_of_sass))
        map_bool(json, "sass_available", &result->sass_available, MAP_ALWAYS);
    MAP_POINTER(json, "check", result->check, map_check, MAP_OPTIONAL);
}

bool score_from_json(const cJSON *json, struct score *out)
{
    struct score score = {0};

    map_read(map_score, json, &score);
    if (score.unit == SCORE_UNIT_COUNT || !isfinite(json_number(json, "value", NAN)))
        return false;

    *out = score;
    return true;
}

cJSON *score_to_json(struct score score)
{
    return map_write(map_score, &score);
}

bool result_from_json(const cJSON *json, struct result **out, struct error *err)
{
    AUTO_RESULT struct result *result = xcalloc(1, sizeof *result);

    map_read(map_result, json, result);
    if (!json_string_is(json, "verdict", verdict_name(result->verdict)))
        return fail_system(err, "its result has no verdict");
    if (result->score && !score_from_json(json_member(json, "score"), result->score))
        return fail_system(err, "its result has an impossible score");

    *out = result;
    result = NULL;
    return true;
}

cJSON *result_to_json(const struct result *result)
{
    return map_write(map_result, result);
}

bool result_parse(const char *text, struct result **out, struct error *err)
{
    AUTO_JSON cJSON *json = NULL;

    if (!json_parse(text, strlen(text), &json, err))
        return fail_system(err, "its result cannot be read: %s", err->message);
    return result_from_json(json, out, err);
}

char *result_print(const struct result *result)
{
    AUTO_JSON cJSON *json = result_to_json(result);

    return json_print(json);
}

void code_free(struct code *code)
{
    map_free(map_ptx, code);
}

void result_free(struct result *result)
{
    if (result)
        map_free(map_result, result);
    free(result);
}
