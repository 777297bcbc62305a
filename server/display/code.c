#include "server/display/code.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/display/display.h"

#include <math.h>
#include <string.h>

char *display_source_line(const char *source, double line, size_t limit)
{
    for (long skipped = 1; skipped < (long)line && strchr(source, '\n'); skipped++)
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

/* Line 0 stands for code that is on no line of the file, such as a library's kernels. */
static cJSON *add_row(cJSON *rows, const cJSON *entry, const char *source, size_t limit)
{
    double line = json_number(entry, "line", 0);
    cJSON *row = json_append_object(rows);

    display_add(row, "line", line > 0 ? xformat("%.0f", line) : xstrdup(""));
    display_add(row, "source",
                line > 0 ? display_source_line(source, line, limit) : xstrdup("(in headers)"));
    return row;
}

static void add_count(cJSON *row, const cJSON *entry, const char *key)
{
    double count = json_number(entry, key, 0);

    if (count > 0)
        json_add_string(row, key, count_label((uint64_t)count).text);
}

cJSON *display_profile(const cJSON *result, const char *source, size_t width)
{
    const cJSON *lines = json_member(json_member(result, "profile"), "lines");
    cJSON *rows = cJSON_CreateArray();
    const cJSON *entry;
    double busiest = 1;

    cJSON_ArrayForEach (entry, lines)
        busiest = fmax(busiest, json_number(entry, "instructions", 0));

    cJSON_ArrayForEach (entry, lines) {
        cJSON *row = add_row(rows, entry, source, width);

        add_count(row, entry, "instructions");
        add_count(row, entry, "sectors_requested");
        add_count(row, entry, "sectors_needed");
        add_count(row, entry, "bank_conflicts");
        json_add_number(row, "heat", round(100 * json_number(entry, "instructions", 0) / busiest));
    }
    return rows;
}

cJSON *display_listing(const cJSON *listing, const char *key, const char *source, size_t width)
{
    cJSON *functions = cJSON_CreateArray();
    const cJSON *function;

    cJSON_ArrayForEach (function, listing) {
        cJSON *view = json_append_object(functions);
        cJSON *rows = cJSON_AddArrayToObject(view, "lines");
        const cJSON *entry;

        json_add_string(view, "name", json_string(function, "name", ""));
        cJSON_ArrayForEach (entry, json_member(function, "lines"))
            cJSON_AddItemToObject(add_row(rows, entry, source, width), "statements",
                                  cJSON_Duplicate(json_member(entry, key), true));
    }
    return functions;
}
