#include "server/display/display.h"

#include "base/memory.h"
#include "server/display/labels.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

char *display_figure(double value, bool modelled)
{
    if (modelled)
        return xformat("%s modelled cycles", whole_label(value).text);

    /* Every digit that a score has, so that two scores which rank apart never read alike. */
    double hundredths = round(fmax(value, 0) * 100);
    return xformat("%s.%02.0f µs", whole_label(floor(hundredths / 100)).text,
                   fmod(hundredths, 100));
}

char *display_score(struct score score)
{
    return display_figure(score.value, score.unit == SCORE_CYCLES);
}

char *display_sizes(const struct sizes *sizes)
{
    struct text text = {0};

    for (size_t i = 0; i < sizes->count; i++) {
        double value = sizes->items[i].value;
        struct label label =
            value >= 0 && is_exact_integer(value) ? whole_label(value) : value_label(value);

        text_format(&text, "%s%s = %s", i ? ", " : "", sizes->items[i].name, label.text);
    }
    return text_take(&text);
}

char *display_values(const double *values, size_t count)
{
    AUTO_TEXT struct text text = {0};

    for (size_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? ", " : "", value_label(values[i]).text);
    return xformat("[%s]", text_string(&text));
}

char *display_progress(const struct progress *progress)
{
    struct text text = {0};

    if (string_equal(progress->stage, "waiting"))
        return xstrdup("Waiting for the GPU");

    text_format(&text, "%s%s%s", progress->stage[0] ? progress->stage : "starting",
                progress->case_name[0] ? " " : "", progress->case_name);
    text.data[0] = (char)toupper((unsigned char)text.data[0]);

    if (progress->total > 1)
        text_format(&text, " (%d of %d)",
                    progress->done < progress->total ? progress->done + 1 : progress->total,
                    progress->total);
    return text_take(&text);
}

char *display_time(const char *time)
{
    const char *clock = strchr(time, 'T');

    return clock ? xformat("%.10s %.5s UTC", time, clock + 1) : xstrdup(time);
}

bool display_is_warned(const struct result *result)
{
    return result->verdict == VERDICT_ACCEPTED && result_count_warnings(result) > 0;
}

char *display_headline(const struct result *result)
{
    const char *title = verdict_title(verdict_name(result->verdict));
    size_t warnings = result_count_warnings(result);

    if (!display_is_warned(result))
        return xstrdup(title);
    return xformat("%s, with %zu warning%s", title, warnings, warnings == 1 ? "" : "s");
}

const char *display_device(const struct result_device *device)
{
    return device->kind == DEVICE_CPU ? "the CPU emulator" : device->name;
}

char *display_mismatch(const struct result_mismatch *mismatch)
{
    struct text summary = {0};

    text_format(&summary, "Wrong elements in %s: %s of %s", mismatch->buffer,
                count_label(mismatch->wrong).text, count_label(mismatch->total).text);
    if (mismatch->unwritten > 0)
        text_format(&summary, " (%s never written)", count_label(mismatch->unwritten).text);
    return text_take(&summary);
}

char *display_element(const struct result_mismatch *mismatch, const struct wrong_element *element)
{
    struct text name = {0};

    text_add(&name, mismatch->buffer);
    for (size_t i = 0; i < element->dimensions; i++)
        text_format(&name, "[%" PRIu64 "]", element->index[i]);
    return text_take(&name);
}

bool display_diagnostic(const struct result *result, const struct diagnostic *diagnostic,
                        const char *file_name, struct diagnostic_words *out)
{
    const char *message = diagnostic->message;
    uint32_t line = diagnostic->line;

    /* What the result's message has said is repeated only to point at its line, and briefly. */
    bool repeats = strstr(result->message, message) != NULL;
    const char *stop = repeats ? strstr(message, ". ") : NULL;
    if (repeats && line == 0)
        return false;

    out->place = line > 0 ? xformat("%s:%u", file_name, line) : xstrdup(file_name);
    out->message = xstrndup(message, stop ? (size_t)(stop - message) + 1 : strlen(message));
    if (diagnostic->other_line == 0 || diagnostic->other_line == line)
        return true;

    const char *subject =
        string_equal(diagnostic->kind, "race") ? "race" : severity_name(diagnostic->severity);

    out->other_place = xformat("%s:%u", file_name, diagnostic->other_line);
    out->other_message = line > 0
                             ? xformat("The %s on line %u involves this line too.", subject, line)
                             : xformat("The %s involves this line.", subject);
    return true;
}

void diagnostic_words_free(struct diagnostic_words *words)
{
    free(words->place);
    free(words->message);
    free(words->other_place);
    free(words->other_message);
}

char *display_source_line(const char *source, uint64_t line, size_t limit)
{
    if (line == 0)
        return xstrdup("(in headers)");

    for (uint64_t skipped = 1; skipped < line && strchr(source, '\n'); skipped++)
        source = strchr(source, '\n') + 1;
    source += strspn(source, " \t");

    size_t length = strcspn(source, "\r\n");
    if (length <= limit)
        return xstrndup(source, length);

    /* Not in the middle of a character. */
    while (limit > 0 && (source[limit] & 0xc0) == 0x80)
        limit--;
    return xformat("%.*s…", (int)limit, source);
}

void display_add(cJSON *view, const char *key, char *string)
{
    json_add_string(view, key, string);
    free(string);
}
