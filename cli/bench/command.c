/* `judge bench`: grades each file as a submission to the problem with other ranked sizes, so that
 * every figure is of a checked run, timed as the leaderboard's are. */
#include "cli/bench/entrants.h"
#include "cli/bench/files.h"
#include "cli/bench/name.h"
#include "cli/bench/plan.h"
#include "cli/bench/summary.h"
#include "cli/bench/table.h"
#include "cli/command/commands.h"
#include "cli/command/output.h"
#include "cli/local/local.h"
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
static struct result *grade(struct grader *grader, struct plan *plan, const char *name,
                            const char *source)
{
    AUTO_FREE char *file_name = source_display_name(name);

    for (;;) {
        struct problem problem = plan_problem(plan);
        struct job job = {&problem, source, file_name};
        struct result *result = grader_run(grader, &job, local_progress(name));
        bool never_started = result->verdict == VERDICT_JUDGE_ERROR && result->case_count == 0;

        free(problem.cases);
        status_clear();
        if (!never_started || !plan_drop_largest(plan))
            return result;
        result_free(result);
    }
}

static void grade_all(struct grader *grader, struct plan *plan, const struct entrants *entrants,
                      struct summary *out)
{
    char *names[COUNT_OF(entrants->paths)];
    struct result *results[COUNT_OF(entrants->paths)];
    size_t count = entrants->count;

    for (size_t i = 0; i < count; i++) {
        names[i] = name_choose(entrants->paths, count, i);
        results[i] = grade(grader, plan, names[i], entrants->sources[i]);
    }

    *out = plan_summarize(plan);
    for (size_t i = 0; i < count; i++)
        summary_add(out, names[i], entrants->paths[i], results[i]);
    summary_compare(out, entrants->baseline);
}

/* Its verdict if it failed, and any doubt that the judge has of its times. */
static void print_remarks(const struct solution *solution)
{
    const struct result *result = solution->result;
    AUTO_FREE char *headline = display_headline(result);

    if (result->verdict != VERDICT_ACCEPTED) {
        print(STYLE_BAD, "\n%s: %s\n", solution->name, headline);
        print_indented(result->message);
    }

    for (size_t i = 0; i < result->diagnostic_count; i++) {
        if (string_equal(result->diagnostics[i].kind, "timing"))
            print(STYLE_NOTICE, "\n%s: %s\n", solution->name, result->diagnostics[i].message);
    }
}

static void print_summary(const struct summary *summary)
{
    const char *fallback = summary_device(summary)->fallback;
    const struct estimate *estimate = summary_estimate(summary);
    AUTO_FREE char *table = table_text(summary);
    AUTO_FREE char *device = summary_describe_device(summary);
    AUTO_FREE char *caveat = estimate ? speed_caveat(estimate) : NULL;
    int headings = (int)strcspn(table, "\n");

    print(STYLE_BOLD, "%s on %s\n", summary->problem, device);
    if (caveat)
        print(STYLE_PLAIN, "%s\n", caveat);
    if (fallback)
        print(STYLE_FAINT, "No GPU was used: %s\n", fallback);

    if (table[0]) {
        print(STYLE_PLAIN, "The baseline is %s.\n\n", summary->solutions[summary->baseline].name);
        print(STYLE_FAINT, "%.*s", headings, table);
        print(STYLE_PLAIN, "%s", table + headings);
    }

    for (size_t i = 0; i < summary->solution_count; i++)
        print_remarks(&summary->solutions[i]);

    if (summary->skipped_count > 0)
        print(STYLE_PLAIN, "\n");
    for (size_t i = 0; i < summary->skipped_count; i++) {
        AUTO_FREE char *sizes = display_sizes(&summary->skipped[i].sizes);

        print(STYLE_NOTICE, "Left out %s: %s.\n", sizes, summary->skipped[i].reason);
    }
}

static void report(struct invocation *invocation, const struct summary *summary, const char *prefix)
{
    struct error err;
    const char *verb = files_exist(prefix) ? "Replaced" : "Wrote";
    bool written = files_write(prefix, summary, &err);

    for (size_t i = 0; i < summary->solution_count; i++)
        invocation->status =
            MAX(invocation->status, report_exit_status(summary->solutions[i].result));

    if (option_given(invocation, OPTION_JSON)) {
        AUTO_JSON cJSON *json = summary_to_json(summary);

        print_json(json);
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
    AUTO_SUMMARY struct summary summary = {0};

    if (planned)
        grade_all(grader, &plan, &entrants, &summary);
    grader_destroy(grader);
    if (planned)
        report(invocation, &summary, prefix);
    return planned;
}
