#include "server/display/report_view.h"

#include "server/display/display.h"
#include "server/display/kernels.h"
#include "server/display/labels.h"
#include "server/display/pictures.h"
#include "server/display/roofline.h"
#include "server/display/speed.h"

#include <math.h>

/* A line of source is repeated for each run of its statements, so a page must bound it. */
#define SOURCE_WIDTH 300

static void add_mismatch(cJSON *failure, const struct result_mismatch *mismatch)
{
    cJSON *rows = cJSON_AddArrayToObject(failure, "elements");

    display_add(failure, "summary", display_mismatch(mismatch));
    for (size_t i = 0; i < mismatch->first_count; i++) {
        const struct wrong_element *element = &mismatch->first[i];
        cJSON *row = json_append_object(rows);

        display_add(row, "element", display_element(mismatch, element));
        json_add_string(row, "expected", value_label(element->expected).text);
        json_add_string(row, "actual", value_label(element->actual).text);
        cJSON_AddBoolToObject(row, "unwritten", element->unwritten);
    }
    if (mismatch->map)
        json_add(failure, "map", picture_of_map(mismatch->map));
}

static void add_failure(cJSON *view, const struct result_case *failed)
{
    cJSON *failure = cJSON_AddObjectToObject(view, "failure");

    json_add_string(failure, "name", failed->name);
    display_add(failure, "sizes", display_sizes(&failed->sizes));
    if (failed->mismatch)
        add_mismatch(failure, failed->mismatch);
}

static void add_cases(cJSON *view, const struct result *result)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "cases");

    for (size_t i = 0; i < result->case_count; i++) {
        const struct result_case *one = &result->cases[i];
        cJSON *row = json_append_object(rows);

        json_add_string(row, "name", one->name);
        display_add(row, "sizes", display_sizes(&one->sizes));
        json_add_string(row, "verdict", verdict_name(one->verdict));
        json_add_string(row, "title", verdict_title(verdict_name(one->verdict)));
        json_add_string(row, "run", one->run_ms > 0 ? duration_label(one->run_ms * 1e3).text : "");
    }
}

static void add_diagnostics(cJSON *view, const struct result *result, const char *file_name)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "diagnostics");

    for (size_t i = 0; i < result->diagnostic_count; i++) {
        const struct diagnostic *diagnostic = &result->diagnostics[i];
        AUTO_DIAGNOSTIC_WORDS struct diagnostic_words words = {0};

        if (!display_diagnostic(result, diagnostic, file_name, &words))
            continue;

        cJSON *row = json_append_object(rows);
        json_add_number(row, "line", diagnostic->line);
        json_add_string(row, "place", words.place);
        json_add_string(row, "severity", severity_name(diagnostic->severity));
        json_add_string(row, "message", words.message);
        json_add_number(row, "other_line", words.other_place ? diagnostic->other_line : 0);
        json_add_string(row, "other_place", words.other_place);
        json_add_string(row, "other_message", words.other_message);
    }
}

static cJSON *add_speed_row(cJSON *rows, const struct sizes *sizes,
                            const struct throughput *throughput)
{
    cJSON *row = json_append_object(rows);

    display_add(row, "sizes", display_sizes(sizes));
    display_add(row, "rates", speed_rates(throughput));
    display_add(row, "share", speed_share(throughput));
    return row;
}

static void add_timings(cJSON *view, const struct result *result)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "timings");

    for (size_t i = 0; i < result->timing_count; i++) {
        const struct result_timing *timing = &result->timings[i];
        cJSON *row = add_speed_row(rows, &timing->sizes, &timing->throughput);

        json_add_string(row, "median", duration_label(timing->median_us).text);
        display_add(row, "spread", speed_spread(timing));
        json_add_string(row, "rounds", count_label(timing->rounds).text);
    }
}

static void add_estimates(cJSON *view, const struct result *result)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "estimates");
    cJSON *last = cJSON_AddObjectToObject(view, "estimate");

    for (size_t i = 0; i < result->modelled_count; i++) {
        const struct estimate *estimate = result->modelled[i].estimate;

        if (estimate)
            display_add(add_speed_row(rows, &estimate->sizes, &estimate->throughput), "time",
                        speed_estimated_time(estimate));
    }

    display_add(last, "time", speed_estimated_time(result->estimate));
    json_add_string(last, "device", result->estimate->device);
    display_add(last, "sizes", display_sizes(&result->estimate->sizes));
    display_add(last, "caveat", speed_caveat(result->estimate));
}

static void add_kernel(cJSON *row, const struct kernel_words *words)
{
    const struct launch_row *launch = words->row;

    json_add_string(row, "kernel", launch->kernel);
    json_add_string(row, "count", count_label(launch->count).text);
    json_add_string(row, "grid", words->grid);
    json_add_string(row, "block", words->block);
    json_add_string(row, "registers", count_label(launch->registers).text);
    json_add_string(row, "shared", words->shared.text[0] ? words->shared.text : "none");
    json_add_string(row, "occupancy", percent_label(launch->occupancy).text);
    json_add_string(row, "held_by", words->held_by);
    json_add_string(row, "time", words->time.text);
    json_add_string(row, "share", percent_label(launch->share).text);
    json_add_number(row, "share_width", round(100 * fmax(0, fmin(launch->share, 1))));
    json_add_string(row, "bound", words->bound);
}

static void add_kernels(cJSON *view, const struct result *result)
{
    AUTO_KERNEL_REPORT struct kernel_report report = kernel_report_make(result);
    cJSON *kernels = cJSON_AddObjectToObject(view, "kernels");
    cJSON *rows = cJSON_AddArrayToObject(kernels, "rows");
    cJSON *terms = cJSON_AddArrayToObject(kernels, "terms");

    json_add_string(kernels, "sizes", report.sizes);
    cJSON_AddBoolToObject(kernels, "modelled", report.modelled);
    json_add_string(kernels, "rest", report.rest);

    for (size_t i = 0; i < report.kernel_count; i++)
        add_kernel(json_append_object(rows), &report.kernels[i]);
    for (size_t i = 0; i < report.term_count; i++) {
        cJSON *term = json_append_object(terms);

        json_add_string(term, "term", report.terms[i].words);
        json_add_string(term, "meaning", report.terms[i].meaning);
    }
}

static cJSON *add_source_row(cJSON *rows, const char *source, uint64_t line)
{
    cJSON *row = json_append_object(rows);

    json_add_string(row, "line", number_label(line).text);
    display_add(row, "source", display_source_line(source, line, SOURCE_WIDTH));
    return row;
}

/* A line's "heat" is its percentage of the busiest line's instructions. */
static void add_profile(cJSON *view, const struct result_profile *profile, const char *source)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "profile");
    double busiest = 1;

    display_add(view, "profile_sizes", display_sizes(&profile->sizes));
    for (size_t i = 0; i < profile->line_count; i++)
        busiest = fmax(busiest, (double)profile->lines[i].instructions);

    for (size_t i = 0; i < profile->line_count; i++) {
        const struct line_profile *line = &profile->lines[i];
        cJSON *row = add_source_row(rows, source, line->line);

        json_add_string(row, "instructions", nonzero_label(line->instructions).text);
        json_add_string(row, "sectors_requested", nonzero_label(line->sectors_requested).text);
        json_add_string(row, "sectors_needed", nonzero_label(line->sectors_needed).text);
        json_add_string(row, "bank_conflicts", nonzero_label(line->bank_conflicts).text);
        json_add_number(row, "heat", round(100 * (double)line->instructions / busiest));
    }
}

static void add_code(cJSON *view, const struct code *code, const char *source)
{
    cJSON *functions = cJSON_AddArrayToObject(view, "functions");

    for (size_t i = 0; i < code->function_count; i++) {
        const struct code_function *function = &code->functions[i];
        cJSON *entry = json_append_object(functions);
        cJSON *rows = cJSON_AddArrayToObject(entry, "lines");

        json_add_string(entry, "name", function->name);
        for (size_t j = 0; j < function->run_count; j++) {
            const struct code_run *run = &function->runs[j];

            json_add(add_source_row(rows, source, run->line), "statements",
                     cJSON_CreateStringArray((const char *const *)run->statements,
                                             (int)run->statement_count));
        }
    }
}

static void add_sass(cJSON *view, const struct result_sass *sass, const char *source)
{
    cJSON *entry = cJSON_AddObjectToObject(view, "sass");

    json_add_string(entry, "architecture", sass->architecture);
    json_add_string(entry, "remark", sass->message);
    add_code(entry, &sass->code, source);
}

cJSON *report_view(const struct result *result, const char *file_name, const char *source,
                   const struct score *par)
{
    const struct result_case *failed = result_failed_case(result);
    cJSON *view = cJSON_CreateObject();

    json_add_string(view, "verdict", verdict_name(result->verdict));
    display_add(view, "title", display_headline(result));
    cJSON_AddBoolToObject(view, "warned", display_is_warned(result));
    json_add_string(view, "message", result->message);
    json_add_string(view, "device", display_device(&result->device));
    json_add_string(view, "device_name", result->device.name);
    json_add_string(view, "fallback", result->device.fallback);
    json_add_string(view, "toolkit", result->toolkit);
    json_add_string(view, "problem_version", result->problem_version);
    json_add_string(view, "compiler_output", result->compiler_output);
    json_add_string(view, "stdout", result->printed);
    cJSON_AddBoolToObject(view, "sass_available", result->sass_available);

    add_cases(view, result);
    add_diagnostics(view, result, file_name);
    add_timings(view, result);
    json_add(view, "gauges", picture_of_gauges(result));
    json_add(view, "roofline", roofline_view(result, par));

    if (result->score)
        display_add(view, "score", display_score(*result->score));
    if (failed)
        add_failure(view, failed);
    if (result->estimate)
        add_estimates(view, result);
    if (result->launch_count > 0)
        add_kernels(view, result);
    if (result->profile)
        add_profile(view, result->profile, source);
    if (result->ptx)
        add_code(view, result->ptx, source);
    if (result->sass)
        add_sass(view, result->sass, source);
    return view;
}
