#include "cli/terminal/check_report.h"

#include "cli/terminal/report.h"
#include "cli/terminal/terminal.h"

enum exit_status check_exit_status(const struct result *result)
{
    if (result->verdict == VERDICT_JUDGE_ERROR)
        return EXIT_JUDGE_FAILED;
    return result->check && result->check->passed ? EXIT_DONE : EXIT_REJECTED;
}

static int print_findings(const struct problem_check *check, enum severity severity,
                          enum style style)
{
    int count = 0;

    for (size_t i = 0; check && i < check->finding_count; i++) {
        if (check->findings[i].severity != severity)
            continue;

        print(style, "%-8s", severity_name(severity));
        print(STYLE_PLAIN, "%s\n", check->findings[i].message);
        count++;
    }
    return count;
}

void check_report_print(const struct result *result, const char *file_name)
{
    const struct problem_check *check = result->check;
    const char *problem = result->problem;

    /* The reference itself failed, so there is nothing else to tell. */
    if (result->verdict != VERDICT_ACCEPTED && (!check || check->finding_count <= 1)) {
        report_print(result, file_name, NULL);
        print(STYLE_BAD, "\n%s fails its check: its reference does not pass.\n", problem);
        return;
    }

    print_findings(check, SEVERITY_OK, STYLE_GOOD);
    int warnings = print_findings(check, SEVERITY_WARNING, STYLE_NOTICE);
    int errors = print_findings(check, SEVERITY_ERROR, STYLE_BAD);

    print(errors ? STYLE_BAD : STYLE_GOOD, "\n%s %s its check", problem,
          errors ? "fails" : "passes");
    if (errors)
        print(STYLE_PLAIN, ", with %d error%s", errors, errors == 1 ? "" : "s");
    if (warnings)
        print(STYLE_PLAIN, "%s %d warning%s", errors ? " and" : ", with", warnings,
              warnings == 1 ? "" : "s");
    print(STYLE_PLAIN, ".\n");
}
