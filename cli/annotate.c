#include "cli/annotate.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "server/display.h"

#include <string.h>

#define BESIDE_PROFILE_BYTES 100
#define BESIDE_PTX_BYTES 48

/* Without its indentation, and cut to about `limit` bytes. */
static char *source_line(const char *source, double line, size_t limit)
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
                line > 0 ? source_line(source, line, limit) : xstrdup("(in headers)"));
    return row;
}

static void add_count(cJSON *row, const cJSON *entry, const char *key)
{
    double count = json_number(entry, key, 0);

    if (count > 0)
        json_add_string(row, key, count_label((uint64_t)count).text);
}

void annotate_profile(const cJSON *result, const char *source)
{
    static const struct column columns[] = {
        {"line", "line"},
        {"instructions", "instructions"},
        {"sectors", "sectors_requested"},
        {"needed", "sectors_needed"},
        {"conflicts", "bank_conflicts"},
        {"source", "source"},
        {0},
    };
    const cJSON *profile = json_member(result, "profile");
    AUTO_JSON cJSON *rows = cJSON_CreateArray();
    const cJSON *entry;

    cJSON_ArrayForEach (entry, json_member(profile, "lines")) {
        cJSON *row = add_row(rows, entry, source, BESIDE_PROFILE_BYTES);

        add_count(row, entry, "instructions");
        add_count(row, entry, "sectors_requested");
        add_count(row, entry, "sectors_needed");
        add_count(row, entry, "bank_conflicts");
    }
    if (cJSON_GetArraySize(rows) == 0) {
        print(STYLE_FAINT, "\nThere is no profile, as no kernel ran on the emulator.\n");
        return;
    }

    AUTO_FREE char *sizes = display_sizes(json_member(profile, "sizes"));
    print(STYLE_BOLD, "\nProfile on the emulator");
    print(STYLE_PLAIN, " (%s):\n", sizes);
    print_table("  ", columns, rows);
    print(STYLE_FAINT, "  Instructions count once for each warp. Sectors are the 32-byte pieces of "
                       "global memory that\n"
                       "  a line touched, and would have needed if coalesced. Conflicts are in "
                       "shared memory's banks.\n");
}

static void print_function(const cJSON *function, const char *source)
{
    static const struct column columns[] = {
        {"line", "line"}, {"source", "source"}, {"PTX", "ptx"}, {0}};
    AUTO_JSON cJSON *rows = cJSON_CreateArray();
    const cJSON *stretch;

    cJSON_ArrayForEach (stretch, json_member(function, "lines")) {
        const cJSON *statements = json_member(stretch, "ptx");
        const cJSON *statement;

        cJSON_ArrayForEach (statement, statements) {
            cJSON *row = statement == statements->child
                             ? add_row(rows, stretch, source, BESIDE_PTX_BYTES)
                             : json_append_object(rows);

            json_add_string(row, "ptx", statement->valuestring);
        }
    }

    print(STYLE_BOLD, "\nPTX of %s:\n", json_string(function, "name", ""));
    print_table("  ", columns, rows);
}

void annotate_ptx(const cJSON *result, const char *source)
{
    const cJSON *functions = json_member(result, "ptx");
    const cJSON *function;

    if (cJSON_GetArraySize(functions) == 0)
        print(STYLE_FAINT, "\nThere is no PTX, as no kernel of the file's own was compiled.\n");
    cJSON_ArrayForEach (function, functions)
        print_function(function, source);
}
