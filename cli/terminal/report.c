#include "cli/terminal/report.h"

#include "base/memory.h"
#include "cli/terminal/table.h"
#include "cli/terminal/terminal.h"
#include "server/display/display.h"
#include "server/display/kernels.h"
#include "server/display/labels.h"
#include "server/display/speed.h"

#define QUOTE_BYTES 100

enum exit_status report_exit_status(const struct result *result)
{
    if (result->verdict == VERDICT_ACCEPTED)
        return EXIT_DONE;
    return result->verdict == VERDICT_JUDGE_ERROR ? EXIT_JUDGE_FAILED : EXIT_REJECTED;
}

static void print_headline(const struct result *result)
{
    AUTO_FREE char *headline = display_headline(result);
    enum style style = result->verdict != VERDICT_ACCEPTED ? STYLE_BAD
                       : display_is_warned(result)         ? STYLE_NOTICE
                                                           : STYLE_GOOD;

    print(style, "%s", headline);
    print(STYLE_PLAIN, ": %s on %s\n", result->problem, display_device(&result->device));
    print(STYLE_PLAIN, "%s\n", result->message);
    if (result->device.fallback)
        print(STYLE_FAINT, "No GPU was used: %s\n", result->device.fallback);
}

static void print_mismatch(const struct result_mismatch *mismatch)
{
    AUTO_FREE char *summary = display_mismatch(mismatch);
    struct table table = {0};

    TABLE_ADD(&table, "element", "expected", "actual");
    for (size_t i = 0; i < mismatch->first_count; i++) {
        const struct wrong_element *element = &mismatch->first[i];
        AUTO_FREE char *name = display_element(mismatch, element);

        TABLE_ADD(&table, name, value_label(element->expected).text,
                  value_label(element->actual).text, element->unwritten ? "never written" : "");
    }
    print(STYLE_PLAIN, "  %s\n", summary);
    table_print(&table, "  ");
}

static void print_failure(const struct result_case *failed)
{
    AUTO_FREE char *sizes = display_sizes(&failed->sizes);

    print(STYLE_BOLD, "\nFailing case: %s", failed->name);
    print(STYLE_PLAIN, *sizes ? " (%s)\n" : "%s\n", sizes);
    if (failed->mismatch)
        print_mismatch(failed->mismatch);
}

static void quote_line(const char *source, uint32_t line)
{
    AUTO_FREE char *code =
        source && line > 0 ? display_source_line(source, line, QUOTE_BYTES) : NULL;

    if (!code || !code[0])
        return;

    print(STYLE_FAINT, "%5u | ", line);
    print(STYLE_PLAIN, "%s\n", code);
}

static void print_diagnostics(const struct result *result, const char *file_name,
                              const char *source)
{
    size_t shown = 0;

    for (size_t i = 0; i < result->diagnostic_count; i++) {
        const struct diagnostic *diagnostic = &result->diagnostics[i];
        AUTO_DIAGNOSTIC_WORDS struct diagnostic_words words = {0};

        if (!display_diagnostic(result, diagnostic, file_name, &words))
            continue;
        if (shown++ == 0)
            print(STYLE_PLAIN, "\n");

        print(STYLE_BOLD, "%s: ", words.place);
        print(diagnostic->severity == SEVERITY_ERROR ? STYLE_BAD : STYLE_NOTICE,
              "%s: ", severity_name(diagnostic->severity));
        print(STYLE_PLAIN, "%s\n", words.message);

        /* The compiler's output quotes its own lines. */
        if (!string_equal(diagnostic->kind, "compile"))
            quote_line(source, diagnostic->line);

        if (words.other_place) {
            print(STYLE_BOLD, "%s: ", words.other_place);
            print(STYLE_PLAIN, "note: %s\n", words.other_message);
            quote_line(source, diagnostic->other_line);
        }
    }
}

static void print_output(const char *heading, const char *output)
{
    if (!output[0])
        return;

    print(STYLE_BOLD, "\n%s:\n", heading);
    print_indented(output);
}

static void print_timings(const struct result *result)
{
    struct table table = {0};

    TABLE_ADD(&table, "size", "median", "p20 to p80", "rounds", "rate", "card's limit");
    for (size_t i = 0; i < result->timing_count; i++) {
        const struct result_timing *timing = &result->timings[i];
        AUTO_FREE char *sizes = display_sizes(&timing->sizes);
        AUTO_FREE char *spread = speed_spread(timing);
        AUTO_FREE char *rates = speed_rates(&timing->throughput);
        AUTO_FREE char *share = speed_share(&timing->throughput);

        TABLE_ADD(&table, sizes, duration_label(timing->median_us).text, spread,
                  count_label(timing->rounds).text, rates, share);
    }

    print(STYLE_BOLD, "\nTimings:\n");
    table_print(&table, "  ");
}

static void add_estimate(struct table *table, const struct estimate *estimate)
{
    AUTO_FREE char *sizes = display_sizes(&estimate->sizes);
    AUTO_FREE char *time = speed_estimated_time(estimate);
    AUTO_FREE char *rates = speed_rates(&estimate->throughput);
    AUTO_FREE char *share = speed_share(&estimate->throughput);

    TABLE_ADD(table, sizes, time, rates, share);
}

static void print_estimates(const struct result *result)
{
    AUTO_FREE char *caveat = speed_caveat(result->estimate);
    struct table table = {0};

    TABLE_ADD(&table, "size", "time", "rate", "card's limit");
    for (size_t i = 0; i < result->modelled_count; i++) {
        if (result->modelled[i].estimate)
            add_estimate(&table, result->modelled[i].estimate);
    }

    print(STYLE_BOLD, "\nEstimate for %s:\n", result->estimate->device);
    table_print(&table, "  ");
    print(STYLE_FAINT, "  %s\n", caveat);
}

/* A table of nine figures is too wide for a terminal, so each kernel has lines of its own. */
static void print_kernel(const struct kernel_words *words)
{
    const struct launch_row *row = words->row;

    print(STYLE_CODE, "  %s", row->kernel);
    print(STYLE_PLAIN, ": %s in %s launch%s, %s of the time, bound by %s\n", words->time.text,
          count_label(row->count).text, row->count == 1 ? "" : "es", percent_label(row->share).text,
          words->bound);
    print(STYLE_PLAIN, "    grid %s, block %s, %s registers, %s shared memory, occupancy %s",
          words->grid, words->block, count_label(row->registers).text,
          words->shared.text[0] ? words->shared.text : "no", percent_label(row->occupancy).text);
    if (words->held_by)
        print(STYLE_PLAIN, " (%s)", words->held_by);
    print(STYLE_PLAIN, "\n");
}

static void print_kernels(const struct result *result)
{
    AUTO_KERNEL_REPORT struct kernel_report report = kernel_report_make(result);

    print(STYLE_BOLD, "\nKernels%s%s%s:\n", report.modelled ? ", modelled" : "",
          report.sizes[0] ? " at " : "", report.sizes);
    for (size_t i = 0; i < report.kernel_count; i++)
        print_kernel(&report.kernels[i]);

    if (report.rest)
        print(STYLE_PLAIN, "  %s\n", report.rest);
    for (size_t i = 0; i < report.term_count; i++)
        print(STYLE_FAINT, "  %s: %s\n", report.terms[i].words, report.terms[i].meaning);
}

void report_print(const struct result *result, const char *file_name, const char *source)
{
    const struct result_case *failed = result_failed_case(result);
    AUTO_FREE char *score = result->score ? display_score(*result->score) : NULL;

    print_headline(result);
    if (failed)
        print_failure(failed);

    print_diagnostics(result, file_name, source);
    print_output("Compiler output", result->compiler_output);
    print_output("Printed output", result->printed);
    if (result->launch_count > 0)
        print_kernels(result);
    if (result->timing_count > 0)
        print_timings(result);
    if (result->estimate)
        print_estimates(result);
    if (score)
        print(STYLE_BOLD, "\nTime: %s\n", score);
}

void report_print_json(const struct result *result)
{
    AUTO_JSON cJSON *json = result_to_json(result);

    print_json(json);
}
