#include "runner/grading/result.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/rounding.h"
#include "base/utf8.h"
#include "runner/compile/listing.h"
#include "runner/compile/messages.h"
#include "runner/grading/launch_rows.h"
#include "runner/model/forecast.h"

static double round_to(double value, int decimals)
{
    double scale = pow(10, decimals);

    return round(value * scale) / scale;
}

void result_begin(struct result *result)
{
    *result = (struct result){
        .cases = cJSON_CreateArray(),
        .diagnostics = cJSON_CreateArray(),
        .timings = cJSON_CreateArray(),
        .modelled = cJSON_CreateArray(),
        .launches = cJSON_CreateArray(),
        .left_out = cJSON_CreateArray(),
        .stages = cJSON_CreateObject(),
    };
}

void result_enter_stage(struct result *result, const char *key)
{
    double now = clock_seconds();

    if (result->stage)
        json_add_number(result->stages, result->stage,
                        round_to((now - result->stage_started) * 1e3, 1));
    result->stage = key;
    result->stage_started = now;
}

void result_add_compiled(struct result *result, const struct executable *executable,
                         const struct job *job)
{
    result->compiler_output = messages_for_user(text_string(&executable->output), job->file_name);
    diagnostics_add_compiled(result->diagnostics, executable);
    if (job->wants_ptx)
        result->ptx = listing_json(text_string(&executable->ptx));
}

void result_add_insights(struct result *result, const struct problem *problem,
                         const struct problem_case *round, const struct insights *insights,
                         bool failed)
{
    diagnostics_add_notes(result->diagnostics, insights, failed);
    if (failed)
        diagnostics_add_hints(result->diagnostics, &insights->forecast, &problem->signature);

    if (result->has_ranked_profile && !round->ranked && !failed)
        return;

    result->has_ranked_profile = round->ranked;
    cJSON_Delete(result->profile);
    result->profile = cJSON_CreateObject();
    cJSON_AddItemToObject(result->profile, "sizes", case_sizes_json(problem, round));

    cJSON *lines = cJSON_AddArrayToObject(result->profile, "lines");
    for (uint32_t i = 0; i < insights->line_count; i++) {
        const struct line_profile *counts = &insights->lines[i];
        cJSON *line = json_append_object(lines);

        json_add_number(line, "line", (double)counts->line);
        json_add_number(line, "instructions", (double)counts->instructions);
        json_add_number(line, "sectors_requested", (double)counts->sectors_requested);
        json_add_number(line, "sectors_needed", (double)counts->sectors_needed);
        json_add_number(line, "bank_conflicts", (double)counts->bank_conflicts);
    }
}

void result_add_printed(struct result *result, const struct capture *printed, bool failed)
{
    bool fits = result->printed.length + printed->text.length <= printed->keep;

    if (failed && printed->text.length > 0 && (!fits || result->printed_cut)) {
        text_free(&result->printed);
        text_add(&result->printed, "[earlier output is left out]\n");
        result->printed_cut = false;
        fits = true;
    }

    if (fits && !result->printed_cut)
        text_add_bytes(&result->printed, printed->text.data, printed->text.length);
    result->printed_cut |= !fits || printed->cut;
}

void result_add_warning(struct result *result, const struct fault *warning)
{
    result->last_warning = *warning;
    if (warning->kind != FAULT_NONE)
        diagnostics_add(result->diagnostics, fault_diagnostic_kind(warning), "warning",
                        warning->line, warning->message);
}

void result_add_case(struct result *result, const struct problem *problem,
                     const struct problem_case *round, double run_seconds,
                     const struct fault *fault, const struct mismatch *mismatch)
{
    cJSON *entry = json_append_object(result->cases);

    json_add_string(entry, "name", round->name);
    json_add_string(entry, "verdict", verdict_name(fault_verdict(fault)));
    cJSON_AddItemToObject(entry, "sizes", case_sizes_json(problem, round));
    json_add_number(entry, "run_ms", round_to(run_seconds * 1e3, 3));
    if (round->ranked)
        cJSON_AddTrueToObject(entry, "ranked");
    if (mismatch->wrong > 0)
        cJSON_AddItemToObject(entry, "mismatch", mismatch_json(problem, round, mismatch));
}

void result_add_left_out(struct result *result, const struct problem *problem,
                         const struct problem_case *one)
{
    AUTO_FREE char *sizes = case_sizes_text(problem, one);

    cJSON_AddItemToArray(result->left_out, case_sizes_json(problem, one));
    text_format(&result->left_out_text, "%s%s", result->left_out_text.length ? "; " : "",
                *sizes ? sizes : one->name);
}

void result_add_hidden_case(struct result *result, const struct fault *fault)
{
    AUTO_FREE char *name = xformat("hidden case %zu", ++result->hidden_count);
    cJSON *entry = json_append_object(result->cases);

    json_add_string(entry, "name", name);
    json_add_string(entry, "verdict", verdict_name(fault_verdict(fault)));
    cJSON_AddTrueToObject(entry, "hidden");
    result->last_warning.kind = FAULT_NONE;
}

static void add_score(struct result *result, double value)
{
    result->score_logarithms += log(value);
    result->score_count++;
}

/* The time that the card's memory or its arithmetic needs for the work, whichever is longer. */
static void add_limit(cJSON *entry, const struct problem_case *size, const struct card *card,
                      double median_us)
{
    double memory_us = 1e6 * size->bytes / card->bytes_per_second;
    double compute_us = 1e6 * size->flops / card->flops_per_second;
    double limit_us = fmax(memory_us, compute_us);

    if (!(limit_us > 0))
        return;

    json_add_number(entry, "limit_us", four_figures(limit_us));
    json_add_number(entry, "share_of_limit", four_figures(limit_us / median_us));
    json_add_string(entry, "bound", memory_us >= compute_us ? "memory" : "compute");
}

static void add_rates(cJSON *entry, const struct problem_case *size, const struct card *card,
                      double us)
{
    if (size->bytes > 0)
        json_add_number(entry, "gb_per_s", four_figures(size->bytes / us / 1e3));
    if (size->flops > 0)
        json_add_number(entry, "gflop_per_s", four_figures(size->flops / us / 1e3));
    add_limit(entry, size, card, us);
}

static void add_limits(cJSON *entry, const struct card *card)
{
    cJSON *limits = cJSON_AddObjectToObject(entry, "limits");

    json_add_number(limits, "gb_per_s", four_figures(card->bytes_per_second / 1e9));
    json_add_number(limits, "gflop_per_s", four_figures(card->flops_per_second / 1e9));
}

static void warn_of_timing(struct result *result, const struct timing *timing)
{
    const struct {
        bool applies;
        const char *kind;
        const char *message;
    } warnings[] = {
        {timing->doubted, "timing",
         "The GPU's clock disagreed with the judge's own, so the judge's was used. The machine may "
         "have been very busy: try again."},
        {timing->below_floor, "timing",
         "This time is less than the card's memory needs to move the problem's data. It stands, "
         "but the staff should look at the solution."},
        {timing->throttled, "throttled",
         "The GPU slowed its clocks, for power or heat, while this was timed."},
        {timing->noisy, "noisy",
         "The rounds differ so much that another grading may give another time. Host code after a "
         "copy to the host can cause that, and so can another program on the GPU."},
    };

    for (size_t i = 0; i < COUNT_OF(warnings); i++) {
        if (warnings[i].applies)
            diagnostics_add(result->diagnostics, warnings[i].kind, "warning", 0,
                            warnings[i].message);
    }
}

void result_add_timing(struct result *result, const struct problem *problem,
                       const struct problem_case *size, const struct card *card,
                       const struct timing *timing)
{
    cJSON *entry = json_append_object(result->timings);

    cJSON_AddItemToObject(entry, "sizes", case_sizes_json(problem, size));
    json_add_number(entry, "median_us", round_to(timing->median_us, 2));
    json_add_number(entry, "p20_us", round_to(timing->p20_us, 2));
    json_add_number(entry, "p80_us", round_to(timing->p80_us, 2));
    json_add_number(entry, "rounds", (double)timing->rounds);
    add_rates(entry, size, card, timing->median_us);
    cJSON_AddBoolToObject(entry, "noisy", timing->noisy);
    cJSON_AddBoolToObject(entry, "throttled", timing->throttled);

    warn_of_timing(result, timing);
    add_score(result, timing->median_us);
}

static cJSON *estimate_json(const struct problem *problem, const struct problem_case *size,
                            const struct card *card, double us)
{
    cJSON *estimate = cJSON_CreateObject();

    json_add_string(estimate, "device", modelled_card.name);
    cJSON_AddItemToObject(estimate, "sizes", case_sizes_json(problem, size));
    json_add_number(estimate, "us", four_figures(us));
    json_add_number(estimate, "median_error", FORECAST_MEDIAN_ERROR);
    add_rates(estimate, size, card, us);
    add_limits(estimate, card);
    return estimate;
}

void result_add_estimate(struct result *result, const struct problem *problem,
                         const struct problem_case *size, const struct problem_case *target,
                         double us)
{
    const struct card card = {
        .bytes_per_second =
            1e6 * fmax(modelled_card.memory_copy_bytes, modelled_card.memory_read_bytes),
        .flops_per_second = 1e6 * card_flops_per_us(&modelled_card),
    };
    double limit_us =
        1e6 * fmax(target->bytes / card.bytes_per_second, target->flops / card.flops_per_second);
    double cycles = fmax(us * modelled_card.clock_mhz, 1);
    cJSON *entry = json_append_object(result->modelled);

    cJSON_AddItemToObject(entry, "sizes", case_sizes_json(problem, size));
    json_add_number(entry, "cycles", round(cycles));
    if (limit_us > 0)
        json_add_number(entry, "limit_cycles", round_to(limit_us * modelled_card.clock_mhz, 2));
    cJSON_AddItemToObject(entry, "estimate", estimate_json(problem, target, &card, us));

    cJSON_Delete(result->estimate);
    result->estimate = estimate_json(problem, target, &card, us);
    add_score(result, cycles);

    if (us > 1e6 * problem->time_limit) {
        AUTO_FREE char *message = xformat(
            "By the model, a call at the GPU's size would take %.3g s, so a GPU would refuse the "
            "solution for overrunning the limit of %g s.",
            us / 1e6, problem->time_limit);

        diagnostics_add(result->diagnostics, "timing", "warning", 0, message);
    }
}

void result_set_launches(struct result *result, const struct launch_row *rows, size_t count)
{
    cJSON_Delete(result->launches);
    result->launches = launch_rows_json(rows, count);
}

static char *compose_acceptance(const struct result *result)
{
    struct text message = {0};
    int cases = cJSON_GetArraySize(result->cases);
    int warnings = 0;
    const cJSON *diagnostic;

    cJSON_ArrayForEach (diagnostic, result->diagnostics)
        warnings += string_equal(json_string(diagnostic, "severity", ""), "warning");

    if (cases == 1)
        text_add(&message, "The case passed");
    else
        text_format(&message, "All %d cases passed", cases);
    if (warnings > 0)
        text_format(&message, ", with %d warning%s", warnings, warnings == 1 ? "" : "s");
    text_add(&message, ".");

    if (result->left_out_text.length > 0)
        text_format(&message, " The emulator left out what a GPU also runs: %s.",
                    text_string(&result->left_out_text));
    return text_take(&message);
}

static char *compose_message(const struct result *result, const struct fault *fault,
                             const char *context)
{
    struct text message = {0};

    if (fault->kind == FAULT_NONE)
        return compose_acceptance(result);

    if (context)
        text_add(&message, context);
    if (fault->line > 0)
        text_format(&message, context ? ", line %u" : "Line %u", fault->line);
    text_format(&message, "%s%s", message.length ? ": " : "", fault->message);
    if (fault->kind == FAULT_MISMATCH && result->last_warning.kind != FAULT_NONE)
        text_format(&message, " Also, %s", result->last_warning.message);
    return text_take(&message);
}

static void add_device(cJSON *json, const struct device *device)
{
    cJSON *entry = cJSON_AddObjectToObject(json, "device");

    json_add_string(entry, "kind", device_kind_name(device->kind));
    json_add_string(entry, "name", device->name);
    if (device->kind == DEVICE_CPU)
        json_add_string(entry, "model", EMULATOR_MODEL);
    if (device->fallback[0])
        json_add_string(entry, "fallback", device->fallback);
    if (!device->card.driver[0])
        return;

    json_add_string(entry, "driver", device->card.driver);
    add_limits(entry, &device->card);
}

static void add_printed(cJSON *json, struct result *result)
{
    if (result->printed_cut)
        text_add(&result->printed, "\n[later output is left out]\n");

    AUTO_FREE char *printed = utf8_repair(text_string(&result->printed), result->printed.length);
    json_add_string(json, "stdout", printed);
}

cJSON *result_finish(struct result *result, const char *problem_id, const struct device *device,
                     const struct fault *fault, const char *context)
{
    AUTO_FREE char *message = compose_message(result, fault, context);
    const char *kind = fault_diagnostic_kind(fault);
    bool on_gpu = device->kind == DEVICE_GPU;
    cJSON *json = cJSON_CreateObject();

    if (fault->kind != FAULT_NONE && fault->kind != FAULT_MISMATCH && result->hidden_count == 0)
        diagnostics_add(result->diagnostics, kind, "error", fault->line, fault->message);

    json_add_string(json, "problem", problem_id);
    json_add_string(json, "verdict", verdict_name(fault_verdict(fault)));
    json_add_string(json, "message", message);
    add_device(json, device);
    json_add_string(json, "toolkit", result->toolkit);
    json_add_string(json, "problem_version", result->problem_version);
    cJSON_AddItemToObject(json, "cases", result->cases);
    cJSON_AddItemToObject(json, "left_out", result->left_out);
    cJSON_AddItemToObject(json, "diagnostics", result->diagnostics);
    json_add_string(json, "compiler_output",
                    result->compiler_output ? result->compiler_output : "");
    add_printed(json, result);
    cJSON_AddItemToObject(json, "timings", result->timings);
    cJSON_AddItemToObject(json, "modelled", result->modelled);
    cJSON_AddItemToObject(json, "estimate",
                          result->estimate ? result->estimate : cJSON_CreateNull());
    cJSON_AddItemToObject(json, "launches", result->launches);
    result_enter_stage(result, NULL);
    cJSON_AddItemToObject(json, "stages", result->stages);

    if (result->profile)
        cJSON_AddItemToObject(json, "profile", result->profile);
    if (result->ptx)
        cJSON_AddItemToObject(json, "ptx", result->ptx);

    if (fault->kind == FAULT_NONE && result->score_count > 0) {
        cJSON *score = cJSON_AddObjectToObject(json, "score");
        double mean = exp(result->score_logarithms / (double)result->score_count);

        json_add_number(score, "value", round_to(mean, on_gpu ? 2 : 0));
        json_add_string(score, "unit", on_gpu ? "us" : "cycles");
    }

    free(result->compiler_output);
    text_free(&result->left_out_text);
    text_free(&result->printed);
    return json;
}

cJSON *result_of_failure(const char *problem_id, const struct device *device, const char *message)
{
    struct result result;
    struct fault fault;

    result_begin(&result);
    fault_set(&fault, FAULT_JUDGE, 0, "%s", message);
    return result_finish(&result, problem_id, device, &fault, NULL);
}
