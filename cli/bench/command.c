/* `judge bench`: grades each file as a submission to the problem with other ranked sizes, so that
 * every figure is of a checked run, timed as the leaderboard's are. */
#include "cli/bench/entrants.h"
#include "cli/bench/files.h"
#include "cli/bench/name.h"
#include "cli/bench/plan.h"
#include "cli/bench/summary.h"
#include "cli/bench/table.h"
#include "cli/commands.h"
#include "cli/local/local.h"
#include "cli/output.h"
#include "cli/terminal/report.h"
#include "cli/terminal/terminal.h"
#include "runner/core/source.h"
#include "runner/worker/grader.h"
#include "server/display/display.h"
#include "server/display/speed.h"

#include <string.h>
#include <sys/param.h>

/* Room for the largest size is taken before the first case runs, and how much the device can spare
 * shows only then. So a grading that cannot start is tried again without that size. */
static cJSON *grade(struct grader *grader, struct plan *plan, const char *name, const char *source)
{
    AUTO_FREE char *file_name = source_display_name(name);

    for (;;) {
        struct problem problem = plan_problem(plan);
        struct job job = {&problem, source, file_name};
        AUTO_RESULT struct result *graded = grader_run(grader, &job, local_progress(name));
        cJSON *result = result_to_json(graded);
        bool never_started = report_exit_status(result) == EXIT_JUDGE_FAILED &&
                             cJSON_GetArraySize(json_member(result, "cases")) == 0;

        free(problem.cases);
        status_clear();
        if (!never_started || !plan_drop_largest(plan))
            return result;
        cJSON_Delete(result);
    }
}

static cJSON *grade_all(struct grader *grader, struct plan *plan, const struct entrants *entrants)
{
    char *names[COUNT_OF(entrants->paths)];
    cJSON *results[COUNT_OF(entrants->paths)];
    size_t count = entrants->count;

    for (size_t i = 0; i < count; i++) {
        names[i] = name_choose(entrants->paths, count, i);
        results[i] = grade(grader, plan, names[i], entrants->sources[i]);
    }

    cJSON *summary = plan_describe(plan);
    for (size_t i = 0; i < count; i++) {
        summary_add(summary, names[i], entrants->paths[i], results[i]);
        cJSON_Delete(results[i]);
        free(names[i]);
    }
    summary_compare(summary, (int)entrants->baseline);
    return summary;
}

/* Its verdict if it failed, and any doubt that the judge has of its times. */
static void print_remarks(const cJSON *solution)
{
    const char *name = json_string(solution, "name", "");
    AUTO_JSON cJSON *view = display_result(solution, name);
    const cJSON *diagnostic;

    if (report_exit_status(solution) != EXIT_DONE) {
        print(STYLE_BAD, "\n%s: %s\n", name, json_string(view, "title", ""));
        print_indented(json_string(view, "message", ""));
    }

    cJSON_ArrayForEach (diagnostic, json_member(solution, "diagnostics")) {
        if (json_string_is(diagnostic, "kind", "timing"))
            print(STYLE_NOTICE, "\n%s: %s\n", name, json_string(diagnostic, "message", ""));
    }
}

static void print_summary(const cJSON *summary)
{
    const char *fallback = json_string(json_member(summary, "device"), "fallback", NULL);
    AUTO_FREE char *table = table_text(summary);
    AUTO_FREE char *device = summary_device(summary);
    AUTO_FREE char *caveat = speed_caveat(summary_estimate(summary));
    int headings = (int)strcspn(table, "\n");
    const cJSON *entry;

    print(STYLE_BOLD, "%s on %s\n", json_string(summary, "problem", ""), device);
    if (summary_estimate(summary))
        print(STYLE_PLAIN, "%s\n", caveat);
    if (fallback)
        print(STYLE_FAINT, "No GPU was used: %s\n", fallback);

    if (table[0]) {
        print(STYLE_PLAIN, "The baseline is %s.\n\n", json_string(summary, "baseline", ""));
        print(STYLE_FAINT, "%.*s", headings, table);
        print(STYLE_PLAIN, "%s", table + headings);
    }

    cJSON_ArrayForEach (entry, json_member(summary, "solutions"))
        print_remarks(entry);

    if (cJSON_GetArraySize(json_member(summary, "skipped")) > 0)
        print(STYLE_PLAIN, "\n");
    cJSON_ArrayForEach (entry, json_member(summary, "skipped")) {
        AUTO_FREE char *sizes = display_sizes(json_member(entry, "sizes"));

        print(STYLE_NOTICE, "Left out %s: %s.\n", sizes, json_string(entry, "reason", ""));
    }
}

static void report(struct invocation *invocation, const cJSON *summary, const char *prefix)
{
    struct error err;
    const char *verb = files_exist(prefix) ? "Replaced" : "Wrote";
    bool written = files_write(prefix, summary, &err);
    const cJSON *solution;

    cJSON_ArrayForEach (solution, json_member(summary, "solutions"))
        invocation->status = MAX(invocation->status, report_exit_status(solution));

    if (option_given(invocation, OPTION_JSON)) {
        print_json(summary);
    } else {
        print_summary(summary);
        if (written)
            print(STYLE_FAINT, "\n%s %s.csv, %s.json and %s.svg\n", verb, prefix, prefix, prefix);
    }

    if (!written) {
        print_warning("%s", err.message);
        invocation->status = EXIT_JUDGE_FAILED;
    }
}

bool command_bench(struct invocation *invocation, struct error *err)
{
    const struct option_values *sweeps = &invocation->options[OPTION_SWEEP];
    AUTO_LIBRARY struct library *library = NULL;
    AUTO_ENTRANTS struct entrants entrants = {0};
    enum device_choice choice;
    struct grader *grader;

    if (!local_device(invocation, &choice, err) || !local_library(invocation, &library, err) ||
        !entrants_gather(invocation, library, &entrants, err))
        return false;

    AUTO_PLAN struct plan plan = {.problem = entrants.problem};
    AUTO_FREE char *usual = xformat("%s-bench", problem_id(entrants.problem));
    AUTO_FREE char *prefix = output_choose(option_value(invocation, OPTION_PREFIX, NULL), usual);

    if (!plan_read_sweeps(&plan, sweeps->items, sweeps->count, err) || !files_check(prefix, err) ||
        !grader_create(choice, &grader, err))
        return false;

    bool planned = plan_choose_sizes(&plan, grader_device(grader), err);
    AUTO_JSON cJSON *summary = planned ? grade_all(grader, &plan, &entrants) : NULL;

    grader_destroy(grader);
    if (planned)
        report(invocation, summary, prefix);
    return planned;
}
