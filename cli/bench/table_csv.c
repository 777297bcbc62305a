#include "cli/bench/table.h"

#include "base/csv.h"
#include "base/memory.h"

#include <string.h>

#define GPU_HEADINGS                                                                             \
    "median_us,p20_us,p80_us,rounds,gb_per_s,gflop_per_s,limit_us,share_of_limit,bound,speedup," \
    "noisy,throttled,"
#define EMULATOR_HEADINGS                                                               \
    "cycles,bytes_per_cycle,flops_per_cycle,limit_cycles,share_of_limit,bound,speedup," \
    "modelled_us,modelled_gb_per_s,modelled_gflop_per_s,modelled_device,modelled_median_error,"

/* Each of these adds a cell and its comma. */
static void add_words(struct text *csv, const char *words)
{
    if (words[0]) {
        csv_add_row(csv, &words, 1);
        csv->length -= strlen("\r\n");
    }
    text_add_char(csv, ',');
}

/* A number goes in bare, so that a negative one stays a number. */
static void add_number(struct text *csv, double number)
{
    text_format(csv, "%.15g,", number);
}

static void add_if_known(struct text *csv, double number)
{
    if (number > 0)
        add_number(csv, number);
    else
        add_words(csv, "");
}

static void add_measured(struct text *csv, const struct bench_row *row)
{
    add_number(csv, row->timing->median_us);
    add_number(csv, row->timing->p20_us);
    add_number(csv, row->timing->p80_us);
    add_number(csv, (double)row->timing->rounds);
    add_if_known(csv, row->throughput->gb_per_s);
    add_if_known(csv, row->throughput->gflop_per_s);
    add_if_known(csv, row->throughput->limit_us);
    add_if_known(csv, row->throughput->share_of_limit);
    add_words(csv, bound_name(row->throughput->bound));
    add_if_known(csv, row->speedup);
    add_words(csv, row->timing->noisy ? "true" : "false");
    add_words(csv, row->timing->throttled ? "true" : "false");
}

static void add_modelled(struct text *csv, const struct bench_row *row)
{
    add_number(csv, row->score);
    add_if_known(csv, row->bytes_per_cycle);
    add_if_known(csv, row->flops_per_cycle);
    add_if_known(csv, row->limit_cycles);
    add_if_known(csv, row->throughput->share_of_limit);
    add_words(csv, bound_name(row->throughput->bound));
    add_if_known(csv, row->speedup);
    add_number(csv, row->estimate->us);
    add_if_known(csv, row->throughput->gb_per_s);
    add_if_known(csv, row->throughput->gflop_per_s);
    add_words(csv, row->estimate->device);
    add_number(csv, row->estimate->median_error);
}

static void add_empty_cells(struct text *csv, const char *headings)
{
    for (const char *comma = headings; (comma = strchr(comma, ',')); comma++)
        text_add_char(csv, ',');
}

/* The first size that has no row has the solution's verdict; those after it were not run. */
static void add_solution(struct text *csv, const struct summary *summary,
                         const struct solution *solution, const char *headings)
{
    for (size_t i = 0; i < summary->size_count; i++) {
        const struct sizes *sizes = &summary->sizes[i].sizes;
        const struct bench_row *row = solution_row(solution, i);
        bool is_first_missed = i == solution->row_count;
        const char *ending[] = {
            summary_device(summary)->name,
            row               ? verdict_name(VERDICT_ACCEPTED)
            : is_first_missed ? verdict_name(solution->result->verdict)
                              : "not_run",
            is_first_missed ? solution->result->message : "",
        };

        add_words(csv, solution->name);
        for (size_t j = 0; j < sizes->count; j++)
            add_number(csv, sizes->items[j].value);

        if (!row)
            add_empty_cells(csv, headings);
        else if (row->timing)
            add_measured(csv, row);
        else
            add_modelled(csv, row);
        csv_add_row(csv, ending, COUNT_OF(ending));
    }
}

char *table_csv(const struct summary *summary)
{
    const char *headings = summary_is_emulated(summary) ? EMULATOR_HEADINGS : GPU_HEADINGS;
    const struct sizes *scalars = &summary->sizes[0].sizes;
    struct text csv = {0};

    text_add(&csv, "solution,");
    for (size_t i = 0; i < scalars->count; i++)
        text_format(&csv, "%s,", scalars->items[i].name);
    text_format(&csv, "%sdevice,verdict,message\r\n", headings);

    for (size_t i = 0; i < summary->solution_count; i++)
        add_solution(&csv, summary, &summary->solutions[i], headings);
    return text_take(&csv);
}
