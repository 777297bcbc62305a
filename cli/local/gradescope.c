#include "cli/local/gradescope.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/command/output.h"
#include "cli/terminal/report.h"
#include "cli/terminal/terminal.h"
#include "runner/core/verdict.h"
#include "server/display/display.h"

#include <math.h>

#define MOST_POINTS 1e6
#define NOT_A_MARK                                                                             \
    "NOT GRADED. The autograder failed, which is not the fault of this submission, and the 0 " \
    "is not a mark. Tell your instructor, who can run it again.\n\n"

static bool is_results_file(const char *contents)
{
    return contents[0] == '{';
}

static cJSON *add_test(cJSON *tests, const char *name, bool passed, const char *output)
{
    cJSON *test = json_append_object(tests);

    json_add_string(test, "name", name);
    json_add_string(test, "status", passed ? "passed" : "failed");
    json_add_string(test, "output", output);
    return test;
}

/* All but the cases and the leaderboard. The first test carries the points. */
static cJSON *start_results(const struct gradescope *gradescope, const char *verdict,
                            const char *message, const char *report)
{
    bool accepted = string_equal(verdict, verdict_name(VERDICT_ACCEPTED));
    bool judge_failed = string_equal(verdict, verdict_name(VERDICT_JUDGE_ERROR));
    double score = accepted ? gradescope->points : 0;
    AUTO_FREE char *output = xformat("%s%s", judge_failed ? NOT_A_MARK : "", report);
    cJSON *results = cJSON_CreateObject();

    json_add_number(results, "score", score);
    json_add_number(results, "execution_time", ceil(clock_seconds() - gradescope->started));
    json_add_string(results, "output", output);

    /* What a submission prints must not be taken for markup. */
    json_add_string(results, "output_format", "text");
    json_add_string(results, "test_output_format", "text");
    json_add_string(results, "test_name_format", "text");

    cJSON *extra = cJSON_AddObjectToObject(results, "extra_data");
    json_add_string(extra, "verdict", verdict);
    cJSON_AddBoolToObject(extra, "needs_regrading", judge_failed);

    cJSON *test =
        add_test(cJSON_AddArrayToObject(results, "tests"),
                 judge_failed ? "Not graded: the autograder failed" : "Verdict", accepted, message);
    json_add_number(test, "score", score);
    json_add_number(test, "max_score", gradescope->points);
    return results;
}

static void add_cases(cJSON *tests, const struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++) {
        const struct result_case *one = &result->cases[i];
        AUTO_FREE char *sizes = display_sizes(&one->sizes);
        AUTO_TEXT struct text output = {0};

        text_add(&output, verdict_title(verdict_name(one->verdict)));
        if (sizes[0])
            text_format(&output, " (%s)", sizes);
        add_test(tests, one->name, one->verdict == VERDICT_ACCEPTED, text_string(&output));
    }
}

/* The column is named for the timing model, so that two models' scores never share one. */
static void add_leaderboard(cJSON *results, const struct result *result)
{
    const char *model = result->device.model;
    cJSON *entry = json_append_object(cJSON_AddArrayToObject(results, "leaderboard"));
    AUTO_FREE char *name =
        model ? xformat("Modelled cycles (%s)", model) : xstrdup("Time (microseconds)");

    json_add_string(entry, "name", name);
    json_add_number(entry, "value", result->score->value);
    json_add_string(entry, "order", "asc");
}

static bool save(const struct gradescope *gradescope, const cJSON *results, struct error *err)
{
    AUTO_FREE char *json = json_print(results);
    AUTO_FREE char *line = xformat("%s\n", json);

    return output_write(gradescope->path, line, err);
}

static bool save_failure(const struct gradescope *gradescope, enum blame blame, const char *cause,
                         struct error *err)
{
    const char *verdict = blame == BLAME_JUDGE ? verdict_name(VERDICT_JUDGE_ERROR) : "not_graded";
    AUTO_FREE char *report =
        xformat("%s%s", blame == BLAME_JUDGE ? "" : "There is no solution to grade: ", cause);
    AUTO_JSON cJSON *results = start_results(gradescope, verdict, cause, report);

    return save(gradescope, results, err);
}

bool gradescope_begin(const struct invocation *invocation, struct gradescope *out,
                      struct error *err)
{
    const char *points = option_value(invocation, OPTION_POINTS, "100");
    char *end;

    *out = (struct gradescope){option_value(invocation, OPTION_GRADESCOPE, NULL),
                               strtod(points, &end), clock_seconds()};
    if (!out->path)
        return !option_given(invocation, OPTION_POINTS) ||
               fail_input(err, "--points goes with --gradescope FILE");

    if (end == points || *end || !(out->points >= 0 && out->points <= MOST_POINTS))
        return fail_input(err, "--points needs a number such as 100 or 12.5, not \"%s\"", points);
    if (string_ends_with(out->path, ".cu"))
        return fail_input(err, "--gradescope names the file to write, as in `judge test relu.cu "
                               "--gradescope results.json`");

    if (!output_check(out->path, is_results_file, err)) {
        AUTO_FREE char *message = string_replace(err->message, "--output", "--gradescope");

        return fail_input(err, "%s", message);
    }
    return save_failure(out, BLAME_JUDGE, "The judge was stopped before it finished.", err);
}

bool gradescope_write(const struct gradescope *gradescope, const struct result *result,
                      const char *file_name, const char *source, struct error *err)
{
    AUTO_TEXT struct text report = {0};

    if (!gradescope->path)
        return true;

    terminal_divert(&report);
    report_print(result, file_name, source);
    terminal_divert(NULL);

    AUTO_JSON cJSON *results = start_results(gradescope, verdict_name(result->verdict),
                                             result->message, text_string(&report));

    add_cases(cJSON_GetObjectItemCaseSensitive(results, "tests"), result);
    if (result->score)
        add_leaderboard(results, result);
    return save(gradescope, results, err);
}

bool gradescope_fail(const struct gradescope *gradescope, enum blame blame, struct error *err)
{
    struct error unwritten;

    if (gradescope->path && !save_failure(gradescope, blame, err->message, &unwritten))
        print_warning("%s", unwritten.message);
    return false;
}
