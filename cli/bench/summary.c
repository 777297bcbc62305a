#include "cli/bench/summary.h"

#include "base/list.h"
#include "base/rounding.h"
#include "server/display/display.h"

#include <math.h>
#include <stdio.h>

/* 0 if either is unknown. */
static double ratio(double amount, double time)
{
    return amount > 0 && time > 0 ? four_figures(amount / time) : 0;
}

static struct bench_row measured_row(const struct result_timing *timing)
{
    return (struct bench_row){
        .sizes = &timing->sizes,
        .us = timing->median_us,
        .throughput = &timing->throughput,
        .score = timing->median_us,
        .timing = timing,
    };
}

/* The emulator checks a problem's own ranked size, but models the GPU's. The figures are of the
 * latter, so it takes the other's place in the list of sizes. */
static void adopt_modelled_size(struct bench_size *size, const struct estimate *estimate)
{
    double nanoseconds = 1e3 * estimate->us;

    if (sizes_equal(&size->sizes, &estimate->sizes))
        return;

    size->is_modelled_elsewhere = true;
    size->checked_at = size->sizes;
    size->sizes = estimate->sizes;
    size->bytes = four_figures(estimate->throughput.gb_per_s * nanoseconds);
    size->flops = four_figures(estimate->throughput.gflop_per_s * nanoseconds);
}

static struct bench_row modelled_row(const struct modelled_size *modelled,
                                     const struct bench_size *size)
{
    const struct estimate *estimate = modelled->estimate;

    return (struct bench_row){
        .sizes = &estimate->sizes,
        .us = estimate->us,
        .throughput = &estimate->throughput,
        .score = modelled->cycles,
        .estimate = estimate,

        /* The result's own has two decimals, which are too few for a small size. */
        .limit_cycles = ratio(modelled->cycles * estimate->throughput.limit_us, estimate->us),
        .bytes_per_cycle = ratio(size->bytes, modelled->cycles),
        .flops_per_cycle = ratio(size->flops, modelled->cycles),
    };
}

void summary_add(struct summary *summary, char *name, const char *path, struct result *result)
{
    struct solution *solution = APPEND(summary->solutions, summary->solution_count);

    *solution = (struct solution){name, path, result};
    for (size_t i = 0; i < result->timing_count; i++)
        *APPEND(solution->rows, solution->row_count) = measured_row(&result->timings[i]);

    for (size_t i = 0; i < result->modelled_count && i < summary->size_count; i++) {
        adopt_modelled_size(&summary->sizes[i], result->modelled[i].estimate);
        *APPEND(solution->rows, solution->row_count) =
            modelled_row(&result->modelled[i], &summary->sizes[i]);
    }
}

void summary_compare(struct summary *summary, size_t baseline)
{
    const struct solution *base = &summary->solutions[baseline];

    summary->baseline = baseline;
    for (size_t i = 0; i < summary->solution_count; i++) {
        struct solution *solution = &summary->solutions[i];

        for (size_t size = 0; size < solution->row_count && size < base->row_count; size++)
            solution->rows[size].speedup =
                ratio(base->rows[size].score, solution->rows[size].score);
    }
}

void summary_free(struct summary *summary)
{
    for (size_t i = 0; i < summary->solution_count; i++) {
        free(summary->solutions[i].name);
        free(summary->solutions[i].rows);
        result_free(summary->solutions[i].result);
    }
    for (size_t i = 0; i < summary->skipped_count; i++)
        free(summary->skipped[i].reason);

    free(summary->solutions);
    free(summary->skipped);
    free(summary->sizes);
    free(summary->axis);
}

const struct result_device *summary_device(const struct summary *summary)
{
    return &summary->solutions[0].result->device;
}

bool summary_is_emulated(const struct summary *summary)
{
    return summary_device(summary)->kind == DEVICE_CPU;
}

const struct estimate *summary_estimate(const struct summary *summary)
{
    for (size_t i = 0; i < summary->solution_count; i++) {
        if (summary->solutions[i].row_count > 0)
            return summary->solutions[i].rows[0].estimate;
    }
    return NULL;
}

char *summary_describe_device(const struct summary *summary)
{
    const struct estimate *estimate = summary_estimate(summary);
    const char *device = display_device(summary_device(summary));

    return estimate ? xformat("%s, modelled for %s", device, estimate->device) : xstrdup(device);
}

const struct bench_row *solution_row(const struct solution *solution, size_t size)
{
    return size < solution->row_count ? &solution->rows[size] : NULL;
}

const char *row_doubts(const struct bench_row *row)
{
    if (row->timing && row->timing->throttled)
        return row->timing->noisy ? "noisy, throttled" : "throttled";
    return row->timing && row->timing->noisy ? "noisy" : "";
}

struct label figure_label(double value)
{
    struct label label;

    if (value >= 999.95 && value < 1e18)
        return count_label((uint64_t)llround(value));

    if (value >= 1 && value < 1000)
        snprintf(label.text, sizeof label.text, "%.*f", value < 100 ? 2 : 1, value);
    else
        snprintf(label.text, sizeof label.text, "%#.3g", value);
    return label;
}
