/* `judge grade`: a folder of solutions as a table, as JSON, and as CSV. */
#include "base/csv.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "cli/command/commands.h"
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

static const char *problem_of(const struct graded_file *graded)
{
    return graded->problem ? problem_id(graded->problem) : "";
}

static const char *message_of(const struct graded_file *graded)
{
    return graded->result ? graded->result->message : graded->error;
}

static void add_csv_row(struct text *csv, const struct graded_file *graded)
{
    const struct result *result = graded->result;
    const struct score *score = result ? result->score : NULL;
    AUTO_FREE char *value = score ? xformat("%.15g", score->value) : xstrdup("");
    AUTO_FREE char *name = utf8_repair(graded->file.name, strlen(graded->file.name));
    AUTO_FREE char *message = utf8_repair(message_of(graded), strlen(message_of(graded)));
    const char *cells[] = {
        name,
        problem_of(graded),
        result ? verdict_name(result->verdict) : NOT_GRADED,
        value,
        score ? score_unit_name(score->unit) : "",
        result ? result->device.name : "",
        message,
        result ? result_model(result) : "",
    };

    csv_add_row(csv, cells, COUNT_OF(cells));
}

static bool write_csv(int descriptor, const char *path, const struct graded_folder *folder,
                      struct error *err)
{
    static const char *const headings[] = {"file", "problem", "verdict", "score",
                                           "unit", "device",  "message", "model"};
    AUTO_TEXT struct text csv = {0};

    csv_add_row(&csv, headings, COUNT_OF(headings));
    for (size_t i = 0; i < folder->count; i++)
        add_csv_row(&csv, &folder->files[i]);

    /* A pipe or a terminal cannot be truncated, and need not be. */
    bool emptied = ftruncate(descriptor, 0) == 0 || errno == EINVAL;

    return (emptied && descriptor_write(descriptor, csv.data, csv.length)) ||
           fail_errno(err, "cannot write %s", path);
}

static void print_as_json(const struct graded_folder *folder)
{
    AUTO_JSON cJSON *list = cJSON_CreateArray();

    for (size_t i = 0; i < folder->count; i++) {
        const struct graded_file *graded = &folder->files[i];
        cJSON *json = json_append_object(list);

        json_add_string(json, "file", graded->file.name);
        json_add_string(json, "problem", graded->problem ? problem_id(graded->problem) : NULL);
        json_add(json, "result", graded->result ? result_to_json(graded->result) : NULL);
        json_add_string(json, "error", graded->error);
    }
    print_json(list);
}

static void print_as_table(const struct graded_folder *folder)
{
    struct table table = {0};
    const char *fallback = NULL;
    int accepted = 0;

    TABLE_ADD(&table, "file", "problem", "verdict", "detail");
    for (size_t i = 0; i < folder->count; i++) {
        const struct graded_file *graded = &folder->files[i];
        const struct result *result = graded->result;
        const char *message = message_of(graded);
        AUTO_FREE char *verdict = result ? display_headline(result) : xstrdup("Not graded");
        AUTO_FREE char *detail = result && result->score
                                     ? display_score(*result->score)
                                     : xstrndup(message, strcspn(message, "\n"));

        TABLE_ADD(&table, graded->file.name, problem_of(graded), verdict, detail);
        accepted += result && result->verdict == VERDICT_ACCEPTED;
        if (result && result->device.fallback)
            fallback = result->device.fallback;
    }

    table_print(&table, "");
    print(STYLE_BOLD, "\n%d of %zu accepted\n", accepted, folder->count);
    if (fallback)
        print(STYLE_FAINT, "No GPU was used: %s\n", fallback);
}

static enum exit_status worst_status(const struct graded_folder *folder)
{
    enum exit_status worst = EXIT_DONE;

    for (size_t i = 0; i < folder->count; i++) {
        const struct result *result = folder->files[i].result;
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
    AUTO_GRADED_FOLDER struct graded_folder folder = {0};

    if (!local_device(invocation, &settings.device, err) ||
        !option_count(invocation, OPTION_JOBS, WORKER_LIMIT, &settings.worker_count, err) ||
        !local_library(invocation, &library, err) ||
        (problem && !library_find(library, problem, &settings.problem, err)))
        return false;
    settings.library = library;

    /* Opened first, so that a bad path wastes no grading; emptied last, so that none is lost. */
    AUTO_CLOSE int csv = csv_path ? open(csv_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (csv_path && csv < 0)
        return fail_input(err, "cannot write %s: %s", csv_path, strerror(errno));

    if (!batch_grade(&settings, &folder, err))
        return false;

    if (option_given(invocation, OPTION_JSON))
        print_as_json(&folder);
    else
        print_as_table(&folder);

    invocation->status = worst_status(&folder);
    if (csv_path && !write_csv(csv, csv_path, &folder, err)) {
        print_warning("%s", err->message);
        invocation->status = EXIT_JUDGE_FAILED;
    }
    return true;
}
