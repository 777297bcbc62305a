#include "server/display/display.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/core/verdict.h"
#include "server/display/kernels.h"
#include "server/display/labels.h"
#include "server/display/speed.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define EXACT_INTEGER_LIMIT 1e15

static bool is_whole(double number)
{
    return number == floor(number) && fabs(number) < EXACT_INTEGER_LIMIT;
}

/* The fewest digits that tell the value from its neighbours, so that 0.1f reads as 0.1. */
static struct label value_label(const cJSON *value)
{
    struct label label = {"?"};

    if (value && cJSON_IsString(value))
        snprintf(label.text, sizeof label.text, "%s", value->valuestring);
    if (!value || !cJSON_IsNumber(value))
        return label;

    double number = value->valuedouble;

    /* JSON keeps 15 digits, so a float may come back a little off. */
    bool is_float = fabs((float)number - number) <= fabs(number) * 1e-14;

    for (int digits = is_whole(number) ? 15 : 1; digits <= 17; digits++) {
        snprintf(label.text, sizeof label.text, "%.*g", digits, number);

        double read_back = strtod(label.text, NULL);
        if (is_float ? (float)read_back == (float)number : read_back == number)
            break;
    }
    return label;
}

char *display_figure(double value, bool modelled)
{
    if (modelled)
        return xformat("%s modelled cycles", whole_label(value).text);

    /* Every digit that a score has, so that two scores which rank apart never read alike. */
    double hundredths = round(fmax(value, 0) * 100);
    return xformat("%s.%02.0f µs", whole_label(floor(hundredths / 100)).text,
                   fmod(hundredths, 100));
}

char *display_score(const cJSON *score)
{
    return display_figure(json_number(score, "value", 0), json_string_is(score, "unit", "cycles"));
}

char *display_sizes(const cJSON *sizes)
{
    struct text text = {0};

    for (const cJSON *size = cJSON_IsObject(sizes) ? sizes->child : NULL; size; size = size->next) {
        bool is_count = cJSON_IsNumber(size) && size->valuedouble >= 0;
        struct label label = is_count && is_whole(size->valuedouble)
                                 ? whole_label(size->valuedouble)
                                 : value_label(size);

        text_format(&text, "%s%s = %s", text.length ? ", " : "", size->string, label.text);
    }
    return text_take(&text);
}

char *display_values(const cJSON *values)
{
    AUTO_TEXT struct text text = {0};
    const cJSON *value;

    cJSON_ArrayForEach (value, values)
        text_format(&text, "%s%s", text.length ? ", " : "", value_label(value).text);
    return xformat("[%s]", text_string(&text));
}

cJSON *display_progress_json(const struct progress *progress)
{
    return progress_pack(progress);
}

char *display_progress(const cJSON *submission)
{
    if (json_string(submission, "no_worker", NULL))
        return xstrdup(json_string(submission, "no_worker", ""));
    if (json_string_is(submission, "status", "queued"))
        return xformat("Queued, number %s in line",
                       whole_label(json_number(submission, "queue_position", 1)).text);

    const cJSON *progress = json_member(submission, "progress");
    if (json_string_is(progress, "stage", "waiting"))
        return xstrdup("Waiting for the GPU");

    const char *case_name = json_string(progress, "case", "");
    double total = json_number(progress, "total", 0);
    struct text text = {0};

    text_format(&text, "%s%s%s", json_string(progress, "stage", "starting"),
                case_name[0] ? " " : "", case_name);
    text.data[0] = (char)toupper((unsigned char)text.data[0]);

    if (total > 1)
        text_format(&text, " (%.0f of %.0f)", fmin(json_number(progress, "done", 0) + 1, total),
                    total);
    return text_take(&text);
}

char *display_rank(const cJSON *submission)
{
    const cJSON *standing = json_member(submission, "standing");
    const cJSON *best = json_member(standing, "best");
    struct text text = {0};

    if (!best)
        return NULL;

    text_format(&text, "%s of %s", whole_label(json_number(submission, "rank", 0)).text,
                whole_label(json_number(standing, "total", 0)).text);
    if (json_is_true(standing, "outdated"))
        text_format(&text, " under the earlier timing model %s",
                    json_string(standing, "model", ""));

    if (json_number(best, "submission", 0) != json_number(submission, "id", 0)) {
        AUTO_FREE char *score = display_score(json_member(best, "score"));

        text_format(&text, " (the board keeps submission %.0f: %s, rank %s)",
                    json_number(best, "submission", 0), score,
                    whole_label(json_number(best, "rank", 0)).text);
    }
    return text_take(&text);
}

bool display_changes_model(const cJSON *change)
{
    const char *before = json_string(json_member(change, "before"), "model", NULL);
    const char *after = json_string(json_member(change, "after"), "model", NULL);

    return before && after && !string_equal(before, after);
}

bool display_beats_par(const cJSON *board, const cJSON *entry)
{
    return json_number(json_member(entry, "score"), "value", 0) <
           json_number(json_member(board, "par"), "value", 0);
}

char *display_time(const char *time)
{
    const char *clock = strchr(time, 'T');

    return clock ? xformat("%.10s %.5s UTC", time, clock + 1) : xstrdup(time);
}

/* Beside another verdict, warnings are not the news. */
static int warnings_despite_acceptance(const cJSON *result)
{
    const cJSON *diagnostic;
    int count = 0;

    if (!json_string_is(result, "verdict", verdict_name(VERDICT_ACCEPTED)))
        return 0;

    cJSON_ArrayForEach (diagnostic, json_member(result, "diagnostics"))
        count += json_string_is(diagnostic, "severity", "warning");
    return count;
}

char *display_headline(const cJSON *result)
{
    const char *title = verdict_title(json_string(result, "verdict", ""));
    int warnings = warnings_despite_acceptance(result);

    if (warnings == 0)
        return xstrdup(title);
    return xformat("%s, with %d warning%s", title, warnings, warnings == 1 ? "" : "s");
}

cJSON *display_problems(const struct library *library)
{
    cJSON *problems = cJSON_CreateArray();

    for (size_t i = 0; i < library_count(library); i++)
        cJSON_AddItemToArray(problems, problem_summary(library_at(library, i)));
    return problems;
}

void display_add(cJSON *view, const char *key, char *string)
{
    json_add_string(view, key, string);
    free(string);
}

static void copy_string(cJSON *view, const cJSON *source, const char *key)
{
    const char *string = json_string(source, key, "");

    if (string[0])
        json_add_string(view, key, string);
}

static void add_verdict(cJSON *view, const cJSON *source)
{
    copy_string(view, source, "verdict");
    display_add(view, "title", display_headline(source));
}

static void add_sizes(cJSON *view, const cJSON *source)
{
    display_add(view, "sizes", display_sizes(json_member(source, "sizes")));
}

static void add_element(cJSON *elements, const char *buffer, const cJSON *element)
{
    cJSON *view = json_append_object(elements);
    struct text name = {0};
    const cJSON *index;

    text_add(&name, buffer);
    cJSON_ArrayForEach (index, json_member(element, "index"))
        text_format(&name, "[%s]", value_label(index).text);

    display_add(view, "element", text_take(&name));
    json_add_string(view, "expected", value_label(json_member(element, "expected")).text);
    json_add_string(view, "actual", value_label(json_member(element, "actual")).text);
    if (json_is_true(element, "unwritten"))
        json_add_string(view, "note", "never written");
}

static void add_mismatch(cJSON *failure, const cJSON *mismatch)
{
    const char *buffer = json_string(mismatch, "buffer", "");
    double unwritten = json_number(mismatch, "unwritten", 0);
    struct text summary = {0};

    text_format(&summary, "Wrong elements in %s: %s of %s", buffer,
                whole_label(json_number(mismatch, "wrong", 0)).text,
                whole_label(json_number(mismatch, "total", 0)).text);
    if (unwritten > 0)
        text_format(&summary, " (%s never written)", whole_label(unwritten).text);
    display_add(failure, "summary", text_take(&summary));

    cJSON *elements = cJSON_AddArrayToObject(failure, "elements");
    const cJSON *element;

    cJSON_ArrayForEach (element, json_member(mismatch, "first"))
        add_element(elements, buffer, element);
}

static void add_failure(cJSON *view, const cJSON *failed_case)
{
    cJSON *failure = cJSON_AddObjectToObject(view, "failure");
    const cJSON *mismatch = json_member(failed_case, "mismatch");

    copy_string(failure, failed_case, "name");
    add_sizes(failure, failed_case);
    if (mismatch)
        add_mismatch(failure, mismatch);
}

static void add_cases(cJSON *view, const cJSON *result)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "cases");
    const cJSON *one;

    cJSON_ArrayForEach (one, json_member(result, "cases")) {
        cJSON *row = json_append_object(rows);
        double run_ms = json_number(one, "run_ms", 0);

        copy_string(row, one, "name");
        add_sizes(row, one);
        add_verdict(row, one);
        if (run_ms > 0)
            json_add_string(row, "run", duration_label(run_ms * 1e3).text);

        bool passed = json_string_is(one, "verdict", verdict_name(VERDICT_ACCEPTED));
        if (!passed && !json_member(view, "failure"))
            add_failure(view, one);
    }
}

static void add_other_line(cJSON *row, const cJSON *diagnostic, const char *file_name)
{
    double line = json_number(diagnostic, "line", 0);
    double other_line = json_number(diagnostic, "other_line", 0);
    const char *subject = json_string_is(diagnostic, "kind", "race")
                              ? "race"
                              : json_string(diagnostic, "severity", "");

    if (other_line <= 0 || other_line == line)
        return;

    json_add_number(row, "other_line", other_line);
    display_add(row, "other_place", xformat("%s:%.0f", file_name, other_line));
    display_add(row, "other_message",
                line > 0 ? xformat("The %s on line %.0f involves this line too.", subject, line)
                         : xformat("The %s involves this line.", subject));
}

static void add_diagnostics(cJSON *view, const cJSON *result, const char *file_name)
{
    cJSON *rows = cJSON_AddArrayToObject(view, "diagnostics");
    const char *headline = json_string(result, "message", "");
    const cJSON *diagnostic;

    cJSON_ArrayForEach (diagnostic, json_member(result, "diagnostics")) {
        double line = json_number(diagnostic, "line", 0);
        const char *message = json_string(diagnostic, "message", "");

        /* What the result's message has said is repeated only to point at its line, and briefly. */
        bool repeats = strstr(headline, message) != NULL;
        const char *stop = repeats ? strstr(message, ". ") : NULL;
        if (repeats && line <= 0)
            continue;

        cJSON *row = json_append_object(rows);
        display_add(row, "place",
                    line > 0 ? xformat("%s:%.0f", file_name, line) : xstrdup(file_name));
        json_add_number(row, "line", line);
        add_other_line(row, diagnostic, file_name);
        copy_string(row, diagnostic, "kind");
        copy_string(row, diagnostic, "severity");
        display_add(row, "message",
                    xstrndup(message, stop ? (size_t)(stop - message) + 1 : strlen(message)));
    }
}

cJSON *display_result(const cJSON *result, const char *file_name)
{
    cJSON *view = cJSON_CreateObject();
    const cJSON *device = json_member(result, "device");
    const cJSON *score = json_member(result, "score");
    bool emulated = json_string_is(device, "kind", "cpu");

    add_verdict(view, result);
    if (warnings_despite_acceptance(result) > 0)
        cJSON_AddTrueToObject(view, "warned");
    copy_string(view, result, "message");
    json_add_string(view, "device",
                    emulated ? "the CPU emulator" : json_string(device, "name", ""));
    copy_string(view, device, "fallback");
    if (cJSON_IsObject(score))
        display_add(view, "score", display_score(score));

    add_cases(view, result);
    add_diagnostics(view, result, file_name);
    speed_add(view, result);
    kernels_add(view, result);
    copy_string(view, result, "compiler_output");
    copy_string(view, result, "stdout");
    return view;
}
