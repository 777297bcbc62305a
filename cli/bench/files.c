#include "cli/bench/files.h"

#include "base/file.h"
#include "base/memory.h"
#include "cli/bench/plot.h"
#include "cli/bench/table.h"
#include "cli/command/output.h"

#include <string.h>

static bool is_our_csv(const char *contents)
{
    AUTO_FREE char *headings = xstrndup(contents, strcspn(contents, "\n"));

    return string_starts_with(headings, "solution,") &&
           string_ends_with(headings, ",device,verdict,message\r");
}

static bool is_our_json(const char *contents)
{
    AUTO_JSON cJSON *summary = NULL;
    struct error ignored;

    return json_parse(contents, strlen(contents), &summary, &ignored) &&
           json_member(summary, "axis") && json_member(summary, "solutions") &&
           json_member(summary, "baseline");
}

static bool is_our_svg(const char *contents)
{
    return string_starts_with(contents, "<svg xmlns=") &&
           strstr(contents, "\n<desc>Drawn by judge bench.</desc>\n");
}

static const struct {
    const char *extension;
    bool (*is_ours)(const char *contents);
} kinds[] = {{"csv", is_our_csv}, {"json", is_our_json}, {"svg", is_our_svg}};

static char *path_of(const char *prefix, size_t kind)
{
    return xformat("%s.%s", prefix, kinds[kind].extension);
}

bool files_check(const char *prefix, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        AUTO_FREE char *path = path_of(prefix, i);

        if (!output_check(path, kinds[i].is_ours, err))
            return false;
    }
    return true;
}

bool files_exist(const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        AUTO_FREE char *path = path_of(prefix, i);

        if (file_exists(path))
            return true;
    }
    return false;
}

bool files_write(const char *prefix, const struct summary *summary, struct error *err)
{
    AUTO_FREE char *csv = table_csv(summary);
    AUTO_JSON cJSON *written = summary_to_json(summary);
    AUTO_FREE char *line = json_print(written);
    AUTO_FREE char *json = xformat("%s\n", line);
    AUTO_TEXT struct text svg = {0};

    /* Checked again, as the runs may have taken minutes. */
    if (!files_check(prefix, err) || !plot_render(summary, &svg, err))
        return false;

    const char *contents[COUNT_OF(kinds)] = {csv, json, text_string(&svg)};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        AUTO_FREE char *path = path_of(prefix, i);

        if (!output_write(path, contents[i], err))
            return false;
    }
    return true;
}
