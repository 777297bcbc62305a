#include "cli/terminal/annotate.h"

#include "base/memory.h"
#include "cli/terminal/terminal.h"
#include "server/display/code.h"
#include "server/display/display.h"

#define BESIDE_PROFILE_BYTES 100
#define BESIDE_CODE_BYTES 48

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
    AUTO_JSON cJSON *rows = display_profile(result, source, BESIDE_PROFILE_BYTES);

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

static void print_function(const cJSON *function, const char *language)
{
    const struct column columns[] = {
        {"line", "line"}, {"source", "source"}, {language, "statement"}, {0}};
    AUTO_JSON cJSON *rows = cJSON_CreateArray();
    const cJSON *stretch;

    cJSON_ArrayForEach (stretch, json_member(function, "lines")) {
        const cJSON *statements = json_member(stretch, "statements");
        const cJSON *statement;

        cJSON_ArrayForEach (statement, statements) {
            cJSON *row = json_append_object(rows);

            if (statement == statements->child) {
                json_add_string(row, "line", json_string(stretch, "line", ""));
                json_add_string(row, "source", json_string(stretch, "source", ""));
            }
            json_add_string(row, "statement", statement->valuestring);
        }
    }

    print(STYLE_BOLD, "\n%s of %s:\n", language, json_string(function, "name", ""));
    print_table("  ", columns, rows);
}

void annotate_ptx(const cJSON *result, const char *source)
{
    AUTO_JSON cJSON *functions =
        display_listing(json_member(result, "ptx"), "ptx", source, BESIDE_CODE_BYTES);
    const cJSON *function;

    if (cJSON_GetArraySize(functions) == 0)
        print(STYLE_FAINT, "\nThere is no PTX, as no kernel of the file's own was compiled.\n");
    cJSON_ArrayForEach (function, functions)
        print_function(function, "PTX");
}

void annotate_sass(const cJSON *result, const char *source)
{
    const cJSON *sass = json_member(result, "sass");
    AUTO_FREE char *language = xformat("SASS (%s)", json_string(sass, "architecture", ""));
    AUTO_JSON cJSON *functions =
        display_listing(json_member(sass, "functions"), "sass", source, BESIDE_CODE_BYTES);
    const cJSON *function;

    cJSON_ArrayForEach (function, functions)
        print_function(function, language);
    if (json_member(sass, "message"))
        print(STYLE_FAINT, "\n%s\n", json_string(sass, "message", ""));
}
