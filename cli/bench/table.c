#include "cli/bench/table.h"

#include "base/list.h"
#include "cli/bench/name.h"
#include "server/display/display.h"
#include "server/display/labels.h"

#include <sys/param.h>

enum column {
    SIZE,
    NAME,
    MEDIAN,
    P20,
    P80,
    MODELLED,
    GB,
    GFLOP,
    CYCLES,
    SHARE,
    SPEEDUP,
    NOTE
};

/* A column that no row fills is left out, so a GPU's and the emulator's never meet. */
static const char *const headings[] = {
    [SIZE] = "size",     [NAME] = "solution",        [MEDIAN] = "median µs", [P20] = "p20",
    [P80] = "p80",       [MODELLED] = "modelled µs", [GB] = "GB/s",          [GFLOP] = "GFLOP/s",
    [CYCLES] = "cycles", [SHARE] = "of limit",       [SPEEDUP] = "speed-up", [NOTE] = "",
};

struct line {
    char *cells[COUNT_OF(headings)]; /* NULL for an empty one */
};

static char *figure(double value)
{
    return xstrdup(figure_label(value).text);
}

static void fill_figures(char **cells, const struct bench_row *row)
{
    const struct throughput *throughput = row->throughput;

    if (row->timing) {
        cells[MEDIAN] = figure(row->timing->median_us);
        cells[P20] = figure(row->timing->p20_us);
        cells[P80] = figure(row->timing->p80_us);
    } else {
        cells[MODELLED] = figure(row->estimate->us);
        cells[CYCLES] = xstrdup(whole_label(row->score).text);
    }

    if (throughput->gb_per_s > 0)
        cells[GB] = figure(throughput->gb_per_s);
    if (throughput->gflop_per_s > 0)
        cells[GFLOP] = figure(throughput->gflop_per_s);
    if (throughput->share_of_limit > 0)
        cells[SHARE] = xformat("%.1f%%", 100 * throughput->share_of_limit);
    if (row->speedup > 0)
        cells[SPEEDUP] = xformat("%s×", figure_label(row->speedup).text);
    cells[NOTE] = xstrdup(row_doubts(row));
}

static size_t lay_out(const struct summary *summary, struct line **lines)
{
    size_t count = 0;

    for (size_t size = 0; size < summary->size_count; size++) {
        size_t first = count;

        for (size_t i = 0; i < summary->solution_count; i++) {
            const struct bench_row *row = solution_row(&summary->solutions[i], size);
            if (!row)
                continue;

            char **cells = APPEND(*lines, count)->cells;
            if (count == first + 1)
                cells[SIZE] = display_sizes(row->sizes);
            cells[NAME] = xstrdup(summary->solutions[i].name);
            fill_figures(cells, row);
        }
    }
    return count;
}

/* Words go to the left and figures to the right. */
static void add_line(struct text *table, const char *const *cells, const int *widths)
{
    int padding = 0;

    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (widths[i] == 0)
            continue;

        const char *cell = cells[i] ? cells[i] : "";
        int spare = widths[i] - name_width(cell);
        int before = i == SIZE || i == NAME || i == NOTE ? 0 : spare;

        padding += before;
        if (cell[0]) {
            text_format(table, "%*s%s", padding, "", cell);
            padding = 0;
        }
        padding += spare - before + 2;
    }
    text_add_char(table, '\n');
}

char *table_text(const struct summary *summary)
{
    AUTO_FREE struct line *lines = NULL;
    size_t count = lay_out(summary, &lines);
    int widths[COUNT_OF(headings)] = {0};
    struct text table = {0};

    for (size_t line = 0; line < count; line++) {
        for (size_t i = 0; i < COUNT_OF(headings); i++) {
            int width = lines[line].cells[i] ? name_width(lines[line].cells[i]) : 0;

            if (width > 0)
                widths[i] = MAX(widths[i], MAX(width, name_width(headings[i])));
        }
    }

    if (count > 0)
        add_line(&table, headings, widths);
    for (size_t line = 0; line < count; line++) {
        add_line(&table, (const char *const *)lines[line].cells, widths);
        for (size_t i = 0; i < COUNT_OF(headings); i++)
            free(lines[line].cells[i]);
    }
    return text_take(&table);
}
