#include "cli/bench/table.h"

#include "base/memory.h"
#include "cli/bench/name.h"
#include "cli/bench/summary.h"
#include "server/display/display.h"

#include <math.h>
#include <sys/param.h>

enum form {
    FORM_WORDS,
    FORM_FIGURE,
    FORM_COUNT,
    FORM_PERCENT,
    FORM_FACTOR,
};

/* A column that no row fills is left out, so a GPU's and the emulator's never meet. */
static const struct {
    const char *heading;
    const char *key;
    enum form form;
} columns[] = {
    {"size", "size", FORM_WORDS},
    {"solution", "solution", FORM_WORDS},
    {"median µs", "median_us", FORM_FIGURE},
    {"p20", "p20_us", FORM_FIGURE},
    {"p80", "p80_us", FORM_FIGURE},
    {"GB/s", "gb_per_s", FORM_FIGURE},
    {"GFLOP/s", "gflop_per_s", FORM_FIGURE},
    {"modelled µs", "modelled_us", FORM_FIGURE},
    {"GB/s", "modelled_gb_per_s", FORM_FIGURE},
    {"GFLOP/s", "modelled_gflop_per_s", FORM_FIGURE},
    {"cycles", "cycles", FORM_COUNT},
    {"of limit", "share_of_limit", FORM_PERCENT},
    {"speed-up", "speedup", FORM_FACTOR},
    {"", "note", FORM_WORDS},
};

static char *format_number(double number, enum form form)
{
    switch (form) {
    case FORM_COUNT:
        return xstrdup(count_label((uint64_t)llround(number)).text);
    case FORM_PERCENT:
        return xformat("%.1f%%", 100 * number);
    case FORM_FACTOR:
        return xformat("%s×", figure_label(number).text);
    default:
        return xstrdup(figure_label(number).text);
    }
}

static void add_figures(cJSON *cells, const cJSON *row)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const cJSON *number = row_member(row, columns[i].key);

        if (number && cJSON_IsNumber(number))
            display_add(cells, columns[i].key, format_number(number->valuedouble, columns[i].form));
    }
    json_add_string(cells, "note", row_doubts(row));
}

/* An object of strings for each line. */
static cJSON *lay_out(const cJSON *summary)
{
    const cJSON *sizes = json_member(summary, "sizes");
    cJSON *lines = cJSON_CreateArray();

    for (int i = 0; i < cJSON_GetArraySize(sizes); i++) {
        const cJSON *solution;
        bool is_first = true;

        cJSON_ArrayForEach (solution, json_member(summary, "solutions")) {
            const cJSON *row = summary_row(solution, i);
            if (!row)
                continue;

            cJSON *cells = json_append_object(lines);
            if (is_first)
                display_add(cells, "size", display_sizes(json_member(row, "sizes")));
            json_add_string(cells, "solution", json_string(solution, "name", ""));
            add_figures(cells, row);
            is_first = false;
        }
    }
    return lines;
}

/* NULL cells stand for the headings. Words go to the left and figures to the right. */
static void add_line(struct text *table, const cJSON *cells, const int *widths)
{
    int padding = 0;

    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (widths[i] == 0)
            continue;

        const char *cell = cells ? json_string(cells, columns[i].key, "") : columns[i].heading;
        int spare = widths[i] - name_width(cell);
        int before = columns[i].form == FORM_WORDS ? 0 : spare;

        padding += before;
        if (cell[0]) {
            text_format(table, "%*s%s", padding, "", cell);
            padding = 0;
        }
        padding += spare - before + 2;
    }
    text_add_char(table, '\n');
}

char *table_text(const cJSON *summary)
{
    AUTO_JSON cJSON *lines = lay_out(summary);
    int widths[COUNT_OF(columns)] = {0};
    struct text table = {0};
    const cJSON *cells;

    cJSON_ArrayForEach (cells, lines) {
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            int width = name_width(json_string(cells, columns[i].key, ""));

            if (width > 0)
                widths[i] = MAX(widths[i], MAX(width, name_width(columns[i].heading)));
        }
    }

    if (lines->child)
        add_line(&table, NULL, widths);
    cJSON_ArrayForEach (cells, lines)
        add_line(&table, cells, widths);
    return text_take(&table);
}
