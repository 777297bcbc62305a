#include "cli/terminal/report.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/terminal/terminal.h"
#include "runner/core/verdict.h"
#include "server/display/code.h"
#include "server/display/display.h"

#define QUOTE_BYTES 100

enum exit_status report_exit_status(const cJSON *result)
{
    const char *verdict = json_string(result, "verdict", verdict_name(VERDICT_JUDGE_ERROR));

    if (string_equal(verdict, verdict_name(VERDICT_ACCEPTED)))
        return EXIT_DONE;
    if (string_equal(verdict, verdict_name(VERDICT_JUDGE_ERROR)))
        return EXIT_JUDGE_FAILED;
    return EXIT_REJECTED;
}

static enum style headline_style(const cJSON *result, const cJSON *view)
{
    if (report_exit_status(result) != EXIT_DONE)
        return STYLE_BAD;
    return json_is_true(view, "warned") ? STYLE_NOTICE : STYLE_GOOD;
}

static void print_headline(const cJSON *result, const cJSON *view)
{
    const char *fallback = json_string(view, "fallback", NULL);

    print(headline_style(result, view), "%s", json_string(view, "title", ""));
    print(STYLE_PLAIN, ": %s on %s\n", json_string(result, "problem", ""),
          json_string(view, "device", ""));

    print(STYLE_PLAIN, "%s\n", json_string(view, "message", ""));
    if (fallback)
        print(STYLE_FAINT, "No GPU was used: %s\n", fallback);
}

static void print_failure(const cJSON *failure)
{
    static const struct column columns[] = {
        {"element", "element"}, {"expected", "expected"}, {"actual", "actual"}, {"", "note"}, {0},
    };
    const char *sizes = json_string(failure, "sizes", "");

    print(STYLE_BOLD, "\nFailing case: %s", json_string(failure, "name", ""));
    print(STYLE_PLAIN, *sizes ? " (%s)\n" : "%s\n", sizes);

    if (json_member(failure, "summary")) {
        print(STYLE_PLAIN, "  %s\n", json_string(failure, "summary", ""));
        print_table("  ", columns, json_member(failure, "elements"));
    }
}

static void quote_line(const char *source, double line)
{
    AUTO_FREE char *code =
        source && line > 0 ? display_source_line(source, line, QUOTE_BYTES) : NULL;

    if (!code || !code[0])
        return;

    print(STYLE_FAINT, "%5.0f | ", line);
    print(STYLE_PLAIN, "%s\n", code);
}

static void print_diagnostic(const cJSON *diagnostic, const char *source)
{
    const char *severity = json_string(diagnostic, "severity", "");

    print(STYLE_BOLD, "%s: ", json_string(diagnostic, "place", ""));
    print(string_equal(severity, "error") ? STYLE_BAD : STYLE_NOTICE, "%s: ", severity);
    print(STYLE_PLAIN, "%s\n", json_string(diagnostic, "message", ""));

    /* The compiler's output quotes its own lines. */
    if (!json_string_is(diagnostic, "kind", "compile"))
        quote_line(source, json_number(diagnostic, "line", 0));

    if (json_member(diagnostic, "other_line")) {
        print(STYLE_BOLD, "%s: ", json_string(diagnostic, "other_place", ""));
        print(STYLE_PLAIN, "note: %s\n", json_string(diagnostic, "other_message", ""));
        quote_line(source, json_number(diagnostic, "other_line", 0));
    }
}

static void print_diagnostics(const cJSON *diagnostics, const char *source)
{
    const cJSON *diagnostic;

    if (cJSON_GetArraySize(diagnostics) > 0)
        print(STYLE_PLAIN, "\n");

    cJSON_ArrayForEach (diagnostic, diagnostics)
        print_diagnostic(diagnostic, source);
}

static void print_output(const char *heading, const char *output)
{
    if (!output)
        return;

    print(STYLE_BOLD, "\n%s:\n", heading);
    print_indented(output);
}

static void print_timings(const cJSON *timings)
{
    static const struct column columns[] = {
        {"size", "sizes"},
        {"median", "median"},
        {"p20 to p80", "spread"},
        {"rounds", "rounds"},
        {"rate", "rates"},
        {"card's limit", "share"},
        {0},
    };

    if (cJSON_GetArraySize(timings) == 0)
        return;

    print(STYLE_BOLD, "\nTimings:\n");
    print_table("  ", columns, timings);
}

static void print_estimates(const cJSON *view)
{
    static const struct column columns[] = {
        {"size", "sizes"}, {"time", "time"}, {"rate", "rates"}, {"card's limit", "share"}, {0},
    };
    const cJSON *estimate = json_member(view, "estimate");

    if (!estimate)
        return;

    print(STYLE_BOLD, "\nEstimate for %s:\n", json_string(estimate, "device", ""));
    print_table("  ", columns, json_member(view, "estimates"));
    print(STYLE_FAINT, "  %s\n", json_string(estimate, "caveat", ""));
}

/* A table of nine figures is too wide for a terminal, so each kernel has lines of its own. */
static void print_kernel(const cJSON *row)
{
    const char *count = json_string(row, "count", "");
    const char *shared = json_string(row, "shared", "");
    const char *held_by = json_string(row, "held_by", NULL);

    print(STYLE_CODE, "  %s", json_string(row, "kernel", ""));
    print(STYLE_PLAIN, ": %s in %s launch%s, %s of the time, bound by %s\n",
          json_string(row, "time", ""), count, string_equal(count, "1") ? "" : "es",
          json_string(row, "share", ""), json_string(row, "bound", ""));
    print(STYLE_PLAIN, "    grid %s, block %s, %s registers, %s shared memory, occupancy %s",
          json_string(row, "grid", ""), json_string(row, "block", ""),
          json_string(row, "registers", ""), string_equal(shared, "none") ? "no" : shared,
          json_string(row, "occupancy", ""));
    if (held_by)
        print(STYLE_PLAIN, " (%s)", held_by);
    print(STYLE_PLAIN, "\n");
}

static void print_kernels(const cJSON *kernels)
{
    const char *sizes = json_string(kernels, "sizes", "");
    const cJSON *entry;

    print(STYLE_BOLD, "\nKernels%s%s%s:\n", json_is_true(kernels, "modelled") ? ", modelled" : "",
          *sizes ? " at " : "", sizes);
    cJSON_ArrayForEach (entry, json_member(kernels, "rows"))
        print_kernel(entry);

    if (json_member(kernels, "rest"))
        print(STYLE_PLAIN, "  %s\n", json_string(kernels, "rest", ""));
    cJSON_ArrayForEach (entry, json_member(kernels, "terms"))
        print(STYLE_FAINT, "  %s: %s\n", json_string(entry, "term", ""),
              json_string(entry, "meaning", ""));
}

void report_print(const cJSON *result, const char *file_name, const char *source)
{
    AUTO_JSON cJSON *view = display_result(result, file_name);
    const cJSON *failure = json_member(view, "failure");
    const char *score = json_string(view, "score", NULL);

    print_headline(result, view);
    if (failure)
        print_failure(failure);

    print_diagnostics(json_member(view, "diagnostics"), source);
    print_output("Compiler output", json_string(view, "compiler_output", NULL));
    print_output("Printed output", json_string(view, "stdout", NULL));
    if (json_member(view, "kernels"))
        print_kernels(json_member(view, "kernels"));
    print_timings(json_member(view, "timings"));
    print_estimates(view);

    if (score)
        print(STYLE_BOLD, "\nTime: %s\n", score);
}
