#include "server/telemetry/log.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"
#include "base/zone_time.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char *const level_names[] = {"info", "warning", "error"};

static bool as_json;

bool log_set_format(const char *name, struct error *err)
{
    as_json = string_equal(name, "json");
    return as_json || string_equal(name, "text") ||
           fail_input(err, "unknown log format \"%.40s\"; it can be text or json", name);
}

static struct label now_stamp(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    struct label stamp = time_stamp(now.tv_sec);
    snprintf(strrchr(stamp.text, '.'), sizeof ".000Z", ".%03ldZ", now.tv_nsec / 1000000);
    return stamp;
}

bool log_is_collected(void)
{
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat output;

    if (as_json)
        return true;
    if (!journal || fstat(STDOUT_FILENO, &output) != 0)
        return false;

    /* A desktop's terminal may inherit the variable, so systemd says which stream it means. */
    AUTO_FREE char *stream = xformat("%ju:%ju", (uintmax_t)output.st_dev, (uintmax_t)output.st_ino);
    return string_equal(journal, stream);
}

static bool is_word(const cJSON *field)
{
    if (!cJSON_IsString(field) || !field->valuestring[0])
        return false;

    for (const char *next = field->valuestring; *next; next++) {
        if (!isgraph((unsigned char)*next) || strchr("\"\\=", *next))
            return false;
    }
    return true;
}

/* All but a plain word is quoted as in JSON, so no text can pass for a field or a line. */
static char *as_text(const cJSON *record)
{
    struct text line = {0};
    const cJSON *field;

    cJSON_ArrayForEach (field, record) {
        AUTO_FREE char *quoted = json_print(field);

        text_format(&line, "%s%s=%s", line.length ? " " : "", field->string,
                    is_word(field) ? field->valuestring : quoted);
    }
    return text_take(&line);
}

void log_event(enum log_level level, const char *event, cJSON *fields)
{
    AUTO_JSON cJSON *record = cJSON_CreateObject();

    json_add_string(record, "time", now_stamp().text);
    json_add_string(record, "level", level_names[level]);
    json_add_string(record, "event", event);
    while (fields->child)
        cJSON_AddItemToArray(record, cJSON_DetachItemViaPointer(fields, fields->child));
    cJSON_Delete(fields);

    AUTO_FREE char *line = as_json ? json_print(record) : as_text(record);
    AUTO_FREE char *printable = utf8_printable(line);

    /* JSON lets Unicode's line and paragraph separators stand, and some readers split at them. */
    AUTO_FREE char *one_line = string_replace(printable, "\u2028", "\\u2028");
    AUTO_FREE char *one_paragraph = string_replace(one_line, "\u2029", "\\u2029");
    fprintf(stderr, "%s\n", one_paragraph);
}

void log_message(enum log_level level, const char *event, const char *format, ...)
{
    AUTO_TEXT struct text message = {0};
    cJSON *fields = cJSON_CreateObject();
    va_list arguments;

    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);

    json_add_string(fields, "message", text_string(&message));
    log_event(level, event, fields);
}
