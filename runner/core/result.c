#include "runner/core/result.h"

#include "base/list.h"
#include "base/rounding.h"
#include "base/text.h"
#include "runner/core/fault.h"

/* Of each kind and severity. */
#define DIAGNOSTIC_LIMIT 10

/* That of the emulator's results from before they named one. */
#define FIRST_MODEL "a100-1"

struct result *result_create(const char *problem_id, const struct device *device)
{
    struct result *result = xcalloc(1, sizeof *result);

    result->problem = xstrdup(problem_id);
    result->message = xstrdup("");
    result->compiler_output = xstrdup("");
    result->printed = xstrdup("");

    result->device.kind = device->kind;
    result->device.name = xstrdup(device->name);
    if (device->kind == DEVICE_CPU)
        result->device.model = xstrdup(EMULATOR_MODEL);
    if (device->fallback[0])
        result->device.fallback = xstrdup(device->fallback);
    result_set_card(result, &device->card);
    return result;
}

struct card_limits card_limits_of(const struct card *card)
{
    return (struct card_limits){four_figures(card->bytes_per_second / 1e9),
                                four_figures(card->flops_per_second / 1e9)};
}

void result_set_card(struct result *result, const struct card *card)
{
    if (!card->driver[0])
        return;

    free(result->device.driver);
    result->device.driver = xstrdup(card->driver);
    result->device.limits = card_limits_of(card);
}

struct result *result_of_failure(const char *problem_id, const struct device *device,
                                 const char *message)
{
    struct result *result = result_create(problem_id, device);
    struct fault fault;

    fault_set(&fault, FAULT_JUDGE, 0, "%s", message);
    result->verdict = fault_verdict(&fault);
    result_set_message(result, xstrdup(fault.message));
    result_add_diagnostic(result, fault_diagnostic_kind(&fault), SEVERITY_ERROR, 0, fault.message);
    return result;
}

void result_cleanup(struct result **result)
{
    result_free(*result);
    *result = NULL;
}

void result_set_message(struct result *result, char *message)
{
    free(result->message);
    result->message = message;
}

struct diagnostic *result_add_diagnostic(struct result *result, const char *kind,
                                         enum severity severity, uint32_t line, const char *message)
{
    int alike = 0;

    for (size_t i = 0; i < result->diagnostic_count; i++) {
        const struct diagnostic *earlier = &result->diagnostics[i];

        if (string_equal(earlier->kind, kind) && earlier->severity == severity &&
            (++alike == DIAGNOSTIC_LIMIT || earlier->line == line))
            return NULL;
    }

    struct diagnostic *added = APPEND(result->diagnostics, result->diagnostic_count);
    *added = (struct diagnostic){xstrdup(kind), severity, line, .message = xstrdup(message)};
    return added;
}

const char *result_model(const struct result *result)
{
    if (!string_equal(result->device.name, EMULATOR_DEVICE_NAME))
        return "";
    return result->device.model ? result->device.model : FIRST_MODEL;
}

size_t result_count_warnings(const struct result *result)
{
    size_t count = 0;

    for (size_t i = 0; i < result->diagnostic_count; i++)
        count += result->diagnostics[i].severity == SEVERITY_WARNING;
    return count;
}

const struct result_case *result_failed_case(const struct result *result)
{
    for (size_t i = 0; i < result->case_count; i++) {
        if (result->cases[i].verdict != VERDICT_ACCEPTED)
            return &result->cases[i];
    }
    return NULL;
}

void check_add_finding(struct problem_check *check, const char *kind, enum severity severity,
                       const char *message)
{
    *APPEND(check->findings, check->finding_count) =
        (struct check_finding){xstrdup(kind), severity, xstrdup(message)};
    check->passed &= severity != SEVERITY_ERROR;
}
