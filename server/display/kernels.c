#include "server/display/kernels.h"

#include "base/list.h"
#include "server/display/display.h"
#include "server/display/labels.h"

#define FULL_OCCUPANCY 0.995
#define NOTABLE_REST 0.05

static const struct term bounds[BOUND_UNKNOWN + 1] = {
    [BOUND_MEMORY] = {"memory bandwidth",
                      "The time goes on moving data to and from the card's main memory."},
    [BOUND_L2] = {"L2 cache",
                  "The time goes on fetching data from the cache that all blocks share."},
    [BOUND_L1] = {"L1 and shared memory",
                  "The time goes on loads and stores, though their data is close by."},
    [BOUND_COMPUTE] = {"instructions",
                       "The time goes on running instructions: arithmetic, indexing and branches."},
    [BOUND_ATOMICS] = {"atomics", "The time goes on atomics that queue for the same address."},
    [BOUND_LATENCY] =
        {"waiting",
         "Threads wait for earlier results, and too few others are ready to fill the time."},
    [BOUND_LAUNCH] = {"launching",
                      "Starting the launches and their blocks takes longer than the work in them."},
    [BOUND_UNKNOWN] = {"something unknown",
                       "A GPU gives only a kernel's time, and this one's does not show its cause."},
};

static const struct term occupancy_limits[OCCUPANCY_LIMIT_COUNT] = {
    [OCCUPANCY_BY_THREADS] = {"limited by block size",
                              "Blocks of this size leave a gap too small for another block."},
    [OCCUPANCY_BY_BLOCKS] =
        {"blocks too small",
         "A multiprocessor holds only so many blocks, and these are too small to fill it."},
    [OCCUPANCY_BY_REGISTERS] = {"limited by registers",
                                "The threads' registers leave no room for another block."},
    [OCCUPANCY_BY_SHARED_MEMORY] = {"limited by shared memory",
                                    "The blocks' shared memory leaves no room for another."},
    [OCCUPANCY_BY_GRID] = {"too few blocks",
                           "The grid does not have enough blocks to fill the card."},
};

static const struct term occupancy = {
    "occupancy",
    "The share of the card's room for threads that is in use. More threads hide waiting."};

/* Gives its words, and has the report explain them once. */
static const char *use_term(struct kernel_report *report, struct term term)
{
    for (size_t i = 0; i < report->term_count; i++) {
        if (report->terms[i].words == term.words)
            return term.words;
    }

    *APPEND(report->terms, report->term_count) = term;
    return term.words;
}

/* "97,657" or "32 × 8": without the last dimensions, if they are 1. */
static char *describe_extents(const uint32_t extents[3])
{
    struct text text = {0};
    int count = 3;

    while (count > 1 && extents[count - 1] == 1)
        count--;
    for (int axis = 0; axis < count; axis++)
        text_format(&text, "%s%s", axis ? " × " : "", count_label(extents[axis]).text);
    return text_take(&text);
}

static void add_kernel(struct kernel_report *report, const struct launch_row *row)
{
    struct kernel_words *words = APPEND(report->kernels, report->kernel_count);

    words->row = row;
    words->grid = describe_extents(row->shape.grid);
    words->block = describe_extents(row->shape.block);
    words->time = report->modelled ? rough_duration_label(row->us) : duration_label(row->us);
    if (row->shared_bytes > 0)
        words->shared = bytes_label(row->shared_bytes);
    if (row->occupancy < FULL_OCCUPANCY && row->occupancy_limit < OCCUPANCY_LIMIT_COUNT)
        words->held_by = use_term(report, occupancy_limits[row->occupancy_limit]);
    words->bound = use_term(report, bounds[row->bound]);
}

/* The launches are of the last size that was timed or modelled. */
static char *describe_sizes(const struct result *result)
{
    if (result->estimate)
        return display_sizes(&result->estimate->sizes);
    if (result->timing_count > 0)
        return display_sizes(&result->timings[result->timing_count - 1].sizes);
    return xstrdup("");
}

struct kernel_report kernel_report_make(const struct result *result)
{
    struct kernel_report report = {result->device.kind == DEVICE_CPU, describe_sizes(result)};
    double rest = 1;

    use_term(&report, occupancy);
    for (size_t i = 0; i < result->launch_count; i++) {
        add_kernel(&report, &result->launches[i]);
        rest -= result->launches[i].share;
    }

    if (rest >= NOTABLE_REST)
        report.rest =
            xformat("The other %s of the time goes on starting the call, copies or host code.",
                    percent_label(rest).text);
    return report;
}

void kernel_report_free(struct kernel_report *report)
{
    for (size_t i = 0; i < report->kernel_count; i++) {
        free(report->kernels[i].grid);
        free(report->kernels[i].block);
    }
    free(report->kernels);
    free(report->terms);
    free(report->sizes);
    free(report->rest);
}
