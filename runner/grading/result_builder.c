#include "runner/grading/result_builder.h"

#include "base/clock.h"
#include "base/list.h"
#include "base/rounding.h"
#include "base/utf8.h"
#include "runner/compile/listing.h"
#include "runner/compile/messages.h"
#include "runner/model/forecast.h"

#include <stdio.h>

static double round_to(double value, int decimals)
{
    double scale = pow(10, decimals);

    return round(value * scale) / scale;
}

struct result_builder builder_begin(const struct job *job, const struct compiler *compiler)
{
    const struct problem *problem = job->problem;
    struct result *result = result_create(problem->id, &compiler->device);

    result->problem_version = xstrdup(problem->version);
    result->toolkit = xstrdup(compiler->toolkit->version);
    return (struct result_builder){result, job, problem};
}

void builder_enter_stage(struct result_builder *builder, enum grading_stage stage)
{
    builder_end_stage(builder);
    builder->stage = &builder->result->stages[stage];
    builder->stage_started = clock_seconds();
}

void builder_end_stage(struct result_builder *builder)
{
    double seconds = clock_seconds() - builder->stage_started;

    if (builder->stage)
        *builder->stage = (struct stage_time){true, round_to(seconds * 1e3, 1)};
    builder->stage = NULL;
}

void builder_add_compiled(struct result_builder *builder, const struct executable *executable)
{
    const struct job *job = builder->job;
    struct result *result = builder->result;

    free(result->compiler_output);
    result->compiler_output = messages_for_user(text_string(&executable->output), job->file_name);
    diagnostics_add_compiled(result, executable);
    if (job->wants_ptx) {
        result->ptx = xcalloc(1, sizeof *result->ptx);
        *result->ptx = listing_of_ptx(text_string(&executable->ptx));
    }
}

void builder_add_insights(struct result_builder *builder, const struct problem_case *test_case,
                          const struct insights *insights, bool failed)
{
    struct result *result = builder->result;

    diagnostics_add_notes(result, insights, failed);
    if (failed)
        diagnostics_add_hints(result, &insights->forecast, &builder->problem->signature);

    if (builder->has_ranked_profile && !test_case->ranked && !failed)
        return;

    builder->has_ranked_profile = test_case->ranked;
    if (!result->profile)
        result->profile = xcalloc(1, sizeof *result->profile);

    struct result_profile *profile = result->profile;
    profile->sizes = case_sizes(builder->problem, test_case);
    profile->line_count = 0;
    for (uint32_t i = 0; i < insights->line_count; i++)
        *APPEND(profile->lines, profile->line_count) = insights->lines[i];
}

void builder_add_printed(struct result_builder *builder, const struct capture *printed, bool failed)
{
    bool fits = builder->printed.length + printed->text.length <= printed->keep;

    if (failed && printed->text.length > 0 && (!fits || builder->printed_cut)) {
        text_free(&builder->printed);
        text_add(&builder->printed, "[earlier output is left out]\n");
        builder->printed_cut = false;
        fits = true;
    }

    if (fits && !builder->printed_cut)
        text_add_bytes(&builder->printed, printed->text.data, printed->text.length);
    builder->printed_cut |= !fits || printed->cut;
}

void builder_add_warning(struct result_builder *builder, const struct fault *warning)
{
    builder->last_warning = *warning;
    if (warning->kind != FAULT_NONE)
        result_add_diagnostic(builder->result, fault_diagnostic_kind(warning), SEVERITY_WARNING,
                              warning->line, warning->message);
}

void builder_add_case(struct result_builder *builder, const struct problem_case *test_case,
                      double run_seconds, const struct fault *fault,
                      const struct mismatch *mismatch)
{
    *APPEND(builder->result->cases, builder->result->case_count) = (struct result_case){
        .name = xstrdup(test_case->name),
        .verdict = fault_verdict(fault),
        .sizes = case_sizes(builder->problem, test_case),
        .run_ms = round_to(run_seconds * 1e3, 3),
        .ranked = test_case->ranked,
        .mismatch =
            mismatch->wrong > 0 ? mismatch_report(builder->problem, test_case, mismatch) : NULL,
    };
}

void builder_add_left_out(struct result_builder *builder, const struct problem_case *one)
{
    struct result *result = builder->result;
    AUTO_FREE char *sizes = case_sizes_text(builder->problem, one);

    *APPEND(result->left_out, result->left_out_count) = case_sizes(builder->problem, one);
    text_format(&builder->left_out_text, "%s%s", builder->left_out_text.length ? "; " : "",
                *sizes ? sizes : one->name);
}

void builder_add_hidden_case(struct result_builder *builder, const struct fault *fault)
{
    *APPEND(builder->result->cases, builder->result->case_count) = (struct result_case){
        .name = xformat("hidden case %zu", ++builder->hidden_count),
        .verdict = fault_verdict(fault),
        .hidden = true,
    };
    builder->last_warning.kind = FAULT_NONE;
}

static void add_score(struct result_builder *builder, double value)
{
    builder->score_logarithms += log(value);
    builder->score_count++;
}

/* The limit is the time that the card's memory or its arithmetic needs, whichever is longer. */
static struct throughput throughput_of(const struct problem_case *size, const struct card *card,
                                       double us)
{
    double memory_us = 1e6 * size->bytes / card->bytes_per_second;
    double compute_us = 1e6 * size->flops / card->flops_per_second;
    double limit_us = fmax(memory_us, compute_us);
    struct throughput throughput = {.bound = BOUND_UNKNOWN};

    if (size->bytes > 0)
        throughput.gb_per_s = four_figures(size->bytes / us / 1e3);
    if (size->flops > 0)
        throughput.gflop_per_s = four_figures(size->flops / us / 1e3);
    if (limit_us > 0) {
        throughput.limit_us = four_figures(limit_us);
        throughput.share_of_limit = four_figures(limit_us / us);
        throughput.bound = memory_us >= compute_us ? BOUND_MEMORY : BOUND_COMPUTE;
    }
    return throughput;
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
            result_add_diagnostic(result, warnings[i].kind, SEVERITY_WARNING, 0,
                                  warnings[i].message);
    }
}

void builder_add_timing(struct result_builder *builder, const struct problem_case *size,
                        const struct card *card, const struct timing *timing)
{
    struct result *result = builder->result;

    *APPEND(result->timings, result->timing_count) = (struct result_timing){
        .sizes = case_sizes(builder->problem, size),
        .median_us = round_to(timing->median_us, 2),
        .p20_us = round_to(timing->p20_us, 2),
        .p80_us = round_to(timing->p80_us, 2),
        .rounds = timing->rounds,
        .throughput = throughput_of(size, card, timing->median_us),
        .noisy = timing->noisy,
        .throttled = timing->throttled,
    };
    warn_of_timing(result, timing);
    add_score(builder, timing->median_us);
}

static struct estimate *create_estimate(const struct problem *problem,
                                        const struct problem_case *size, const struct card *card,
                                        double us)
{
    struct estimate *estimate = xcalloc(1, sizeof *estimate);

    snprintf(estimate->device, sizeof estimate->device, "%s", modelled_card.name);
    estimate->sizes = case_sizes(problem, size);
    estimate->us = four_figures(us);
    estimate->median_error = FORECAST_MEDIAN_ERROR;
    estimate->throughput = throughput_of(size, card, us);
    estimate->limits = card_limits_of(card);
    return estimate;
}

void builder_add_estimate(struct result_builder *builder, const struct problem_case *size,
                          const struct problem_case *target, double us)
{
    const struct problem *problem = builder->problem;
    struct result *result = builder->result;
    const struct card card = {
        .bytes_per_second =
            1e6 * fmax(modelled_card.memory_copy_bytes, modelled_card.memory_read_bytes),
        .flops_per_second = 1e6 * card_flops_per_us(&modelled_card),
    };
    double limit_us =
        1e6 * fmax(target->bytes / card.bytes_per_second, target->flops / card.flops_per_second);
    double cycles = fmax(us * modelled_card.clock_mhz, 1);

    *APPEND(result->modelled, result->modelled_count) = (struct modelled_size){
        .sizes = case_sizes(problem, size),
        .cycles = round(cycles),
        .has_limit = limit_us > 0,
        .limit_cycles = round_to(limit_us * modelled_card.clock_mhz, 2),
        .estimate = create_estimate(problem, target, &card, us),
    };
    free(result->estimate);
    result->estimate = create_estimate(problem, target, &card, us);
    add_score(builder, cycles);

    if (us > 1e6 * problem->time_limit) {
        AUTO_FREE char *message = xformat(
            "By the model, a call at the GPU's size would take %.3g s, so a GPU would refuse the "
            "solution for overrunning the limit of %g s.",
            us / 1e6, problem->time_limit);

        result_add_diagnostic(result, "timing", SEVERITY_WARNING, 0, message);
    }
}

void builder_set_launches(struct result_builder *builder, const struct launch_row *rows,
                          size_t count)
{
    struct result *result = builder->result;

    result->launch_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct launch_row *row = APPEND(result->launches, result->launch_count);

        *row = rows[i];
        row->occupancy = four_figures(row->occupancy);
        row->us = four_figures(row->us);
        row->share = four_figures(row->share);
    }
}

static char *compose_acceptance(const struct result_builder *builder)
{
    struct text message = {0};
    size_t warnings = result_count_warnings(builder->result);

    if (builder->result->case_count == 1)
        text_add(&message, "The case passed");
    else
        text_format(&message, "All %zu cases passed", builder->result->case_count);
    if (warnings > 0)
        text_format(&message, ", with %zu warning%s", warnings, warnings == 1 ? "" : "s");
    text_add(&message, ".");

    if (builder->left_out_text.length > 0)
        text_format(&message, " The emulator left out what a GPU also runs: %s.",
                    text_string(&builder->left_out_text));
    return text_take(&message);
}

static char *compose_failure(const struct result_builder *builder, const struct fault *fault,
                             const char *context)
{
    struct text message = {0};

    if (context)
        text_add(&message, context);
    if (fault->line > 0)
        text_format(&message, context ? ", line %u" : "Line %u", fault->line);
    text_format(&message, "%s%s", message.length ? ": " : "", fault->message);
    if (fault->kind == FAULT_MISMATCH && builder->last_warning.kind != FAULT_NONE)
        text_format(&message, " Also, %s", builder->last_warning.message);
    return text_take(&message);
}

/* The geometric mean of the ranked sizes. */
static struct score *create_score(const struct result_builder *builder, bool on_gpu)
{
    struct score *score = xcalloc(1, sizeof *score);
    double mean = exp(builder->score_logarithms / (double)builder->score_count);

    score->value = round_to(mean, on_gpu ? 2 : 0);
    score->unit = on_gpu ? SCORE_MICROSECONDS : SCORE_CYCLES;
    return score;
}

struct result *builder_finish(struct result_builder *builder, const struct device *device,
                              const struct fault *fault, const char *context)
{
    struct result *result = builder->result;
    bool passed = fault->kind == FAULT_NONE;

    builder_end_stage(builder);
    result->verdict = fault_verdict(fault);
    result_set_card(result, &device->card);
    result_set_message(result, passed ? compose_acceptance(builder)
                                      : compose_failure(builder, fault, context));
    if (!passed && fault->kind != FAULT_MISMATCH && builder->hidden_count == 0)
        result_add_diagnostic(result, fault_diagnostic_kind(fault), SEVERITY_ERROR, fault->line,
                              fault->message);
    if (passed && !builder->job->run && builder->score_count > 0)
        result->score = create_score(builder, device->kind == DEVICE_GPU);

    if (builder->printed_cut)
        text_add(&builder->printed, "\n[later output is left out]\n");
    free(result->printed);
    result->printed = utf8_repair(text_string(&builder->printed), builder->printed.length);

    text_free(&builder->left_out_text);
    text_free(&builder->printed);
    return result;
}
