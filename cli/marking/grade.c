/* `judge grade`: a folder of solutions as a table, as JSON, and as CSV. */
#include "base/csv.h"
#include "base/file.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/local/local.h"
#include "cli/marking/batch.h"
#include "cli/terminal/report.h"
#include "cli/terminal/table.h"
#include "cli/terminal/terminal.h"
#include "server/display/display.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define NOT_GRADED "not_graded"

static const char *entry_message(const cJSON *entry)
{
    return json_string(json_member(entry, "result"), "message", json_string(entry, "error", ""));
}

static void add_csv_entry(struct text *csv, const cJSON *entry)
{
    const cJSON *result = json_member(entry, "result");
    const cJSON *score = json_member(result, "score");
    AUTO_FREE char *value = score ? xformat("%.15g", json_number(score, "value", 0)) : xstrdup("");
    const char *cells[] = {
        json_string(entry, "file", ""),
        json_string(entry, "problem", ""),
        json_string(result, "verdict", NOT_GRADED),
        value,
        json_string(score, "unit", ""),
        json_string(json_member(result, "device"), "name", ""),
        entry_message(entry),
        json_string(json_member(result, "device"), "model", ""),
    };

    csv_add_row(csv, cells, COUNT_OF(cells));
}

static bool write_csv(int descriptor, const char *path, const cJSON *entries, struct error *err)
{
    static const char *const headings[] = {"file", "problem", "verdict", "score",
                                           "unit", "device",  "message", "model"};
    AUTO_TEXT struct text csv = {0};
    const cJSON *entry;

    csv_add_row(&csv, headings, COUNT_OF(headings));
    cJSON_ArrayForEach (entry, entries)
        add_csv_entry(&csv, entry);

    /* A pipe or a terminal cannot be truncated, and need not be. */
    bool emptied = ftruncate(descriptor, 0) == 0 || errno == EINVAL;

    return (emptied && descriptor_write(descriptor, csv.data, csv.length)) ||
           fail_errno(err, "cannot write %s", path);
}

/* NULL if it was not graded. */
static struct result *entry_result(const cJSON *entry)
{
    struct result *result;
    struct error err;

    return result_from_json(json_member(entry, "result"), &result, &err) ? result : NULL;
}

static void print_entries(const cJSON *entries)
{
    struct table table = {0};
    const char *fallback = NULL;
    const cJSON *entry;
    int accepted = 0;

    TABLE_ADD(&table, "file", "problem", "verdict", "detail");
    cJSON_ArrayForEach (entry, entries) {
        AUTO_RESULT struct result *result = entry_result(entry);
        const char *message = entry_message(entry);
        AUTO_FREE char *verdict = result ? display_headline(result) : xstrdup("Not graded");
        AUTO_FREE char *detail = result && result->score
                                     ? display_score(*result->score)
                                     : xstrndup(message, strcspn(message, "\n"));

        TABLE_ADD(&table, json_string(entry, "file", ""), json_string(entry, "problem", ""),
                  verdict, detail);
        accepted += result && result->verdict == VERDICT_ACCEPTED;
        fallback =
            json_string(json_member(json_member(entry, "result"), "device"), "fallback", fallback);
    }

    table_print(&table, "");
    print(STYLE_BOLD, "\n%d of %d accepted\n", accepted, cJSON_GetArraySize(entries));
    if (fallback)
        print(STYLE_FAINT, "No GPU was used: %s\n", fallback);
}

static enum exit_status worst_status(const cJSON *entries)
{
    enum exit_status worst = EXIT_DONE;
    const cJSON *entry;

    cJSON_ArrayForEach (entry, entries) {
        AUTO_RESULT struct result *result = entry_result(entry);
        enum exit_status status = result ? report_exit_status(result) : EXIT_REJECTED;

        if (status > worst)
            worst = status;
    }
    return worst;
}

bool command_grade(struct invocation *invocation, struct error *err)
{
    const char *problem = option_value(invocation, OPTION_PROBLEM, NULL);
    const char *csv_path = option_value(invocation, OPTION_CSV, NULL);
    struct batch_settings settings = {.folder = invocation->operand};
    AUTO_LIBRARY struct library *library = NULL;
    AUTO_JSON cJSON *entries = NULL;

    if (!local_device(invocation, &settings.device, err) ||
        !option_count(invocation, OPTION_JOBS, WORKER_LIMIT, &settings.worker_count, err) ||
        !local_library(invocation, &library, err) ||
        (problem && !library_find(library, problem, &settings.problem, err)))
        return false;
    settings.library = library;
    if (!option_given(invocation, OPTION_JOBS))
        settings.worker_count = 0;

    /* Opened first, so that a bad path wastes no grading; emptied last, so that none is lost. */
    AUTO_CLOSE int csv = csv_path ? open(csv_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (csv_path && csv < 0)
        return fail_input(err, "cannot write %s: %s", csv_path, strerror(errno));

    if (!batch_grade(&settings, &entries, err))
        return false;

    if (option_given(invocation, OPTION_JSON))
        print_json(entries);
    else
        print_entries(entries);

    invocation->status = worst_status(entries);
    if (csv_path && !write_csv(csv, csv_path, entries, err)) {
        print_warning("%s", err->message);
        invocation->status = EXIT_JUDGE_FAILED;
    }
    return true;
}
