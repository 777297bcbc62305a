#include "cli/terminal/check_report.h"

#include "base/text.h"
#include "cli/terminal/report.h"
#include "cli/terminal/terminal.h"

enum exit_status check_exit_status(const cJSON *result)
{
    if (report_exit_status(result) == EXIT_JUDGE_FAILED)
        return EXIT_JUDGE_FAILED;
    return json_is_true(json_member(result, "check"), "passed") ? EXIT_DONE : EXIT_REJECTED;
}

static int print_findings(const cJSON *findings, const char *severity, enum style style)
{
    const cJSON *finding;
    int count = 0;

    cJSON_ArrayForEach (finding, findings) {
        if (!json_string_is(finding, "severity", severity))
            continue;

        print(style, "%-8s", severity);
        print(STYLE_PLAIN, "%s\n", json_string(finding, "message", ""));
        count++;
    }
    return count;
}

void check_report_print(const cJSON *result, const char *file_name)
{
    const cJSON *findings = json_member(json_member(result, "check"), "findings");
    const char *problem = json_string(result, "problem", "");

    /* The reference itself failed, so there is nothing else to tell. */
    if (report_exit_status(result) != EXIT_DONE && cJSON_GetArraySize(findings) <= 1) {
        report_print(result, file_name, NULL);
        print(STYLE_BAD, "\n%s fails its check: its reference does not pass.\n", problem);
        return;
    }

    print_findings(findings, "ok", STYLE_GOOD);
    int warnings = print_findings(findings, "warning", STYLE_NOTICE);
    int errors = print_findings(findings, "error", STYLE_BAD);

    print(errors ? STYLE_BAD : STYLE_GOOD, "\n%s %s its check", problem,
          errors ? "fails" : "passes");
    if (errors)
        print(STYLE_PLAIN, ", with %d error%s", errors, errors == 1 ? "" : "s");
    if (warnings)
        print(STYLE_PLAIN, "%s %d warning%s", errors ? " and" : ", with", warnings,
              warnings == 1 ? "" : "s");
    print(STYLE_PLAIN, ".\n");
}
