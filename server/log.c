#include "server/log.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"
#include "base/zone_time.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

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

/* A value with a space in it is quoted as in JSON, so no text can pass for a field or a line. */
static char *as_text(const cJSON *record)
{
    struct text line = {0};
    const cJSON *field;

    cJSON_ArrayForEach (field, record) {
        AUTO_FREE char *quoted = json_print(field);
        bool is_word = cJSON_IsString(field) && field->valuestring[0] && !strpbrk(quoted, " \\=");

        text_format(&line, "%s%s=%s", line.length ? " " : "", field->string,
                    is_word ? field->valuestring : quoted);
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
    fprintf(stderr, "%s\n", printable);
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
