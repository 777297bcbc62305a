#include "cli/bench/plan.h"

#include "base/list.h"
#include "base/text.h"

#include <stdio.h>

/* The solution and the reference each have the buffers. */
#define COPIES 2

/* Buffers that take less of the device's memory than this are not why a grading cannot start. */
#define SUSPECT_SHARE 0.25

struct planned_size {
    struct problem_case ranked;
    double bytes_needed;
    size_t position; /* as it was asked for */
};

bool plan_read_sweeps(struct plan *plan, char *const *texts, size_t count, struct error *err)
{
    bool taken[PARAMETER_LIMIT] = {0};
    size_t combinations = 1;

    for (size_t i = 0; i < count; i++) {
        plan->sweeps = xgrow(plan->sweeps, plan->sweep_count, sizeof *plan->sweeps);
        if (!sweep_parse(texts[i], &plan->problem->signature, taken, &plan->sweeps[i], err))
            return false;
        plan->sweep_count++;

        combinations *= plan->sweeps[i].value_count;
        if (combinations > SIZE_LIMIT)
            return fail_input(err,
                              "the sweeps combine into more than %d sizes. To move scalars "
                              "together, name them in one sweep: M,N=128:4096:x2",
                              SIZE_LIMIT);
    }
    return true;
}

static bool fits(const struct plan *plan, const struct planned_size *size)
{
    return size->bytes_needed < (double)plan->device.memory_bytes;
}

static bool add_size(struct plan *plan, const struct problem_case *ranked, struct error *err)
{
    AUTO_FREE char *name = case_sizes_text(plan->problem, ranked);
    struct planned_size size = {*ranked, .position = plan->count};

    snprintf(size.ranked.name, sizeof size.ranked.name, "%s", name);
    if (!spec_buffer_bytes(plan->problem, ranked, &size.bytes_needed, err))
        return fail_within(err, "at %s", name);

    size.bytes_needed *= COPIES;
    if (fits(plan, &size) && !spec_rework_case(plan->problem, &size.ranked, err))
        return fail_within(err, "at %s", name);

    *APPEND(plan->sizes, plan->count) = size;
    plan->runnable += fits(plan, &size);
    return true;
}

/* Sets the scalars of each sweep from `next` on, in every way. */
static bool add_combinations(struct plan *plan, size_t next, struct problem_case *ranked,
                             struct error *err)
{
    if (next == plan->sweep_count)
        return add_size(plan, ranked, err);

    const struct sweep *sweep = &plan->sweeps[next];
    for (size_t i = 0; i < sweep->value_count; i++) {
        for (size_t j = 0; j < sweep->parameter_count; j++)
            ranked->arguments[sweep->parameters[j]].scalar = sweep->values[i];
        if (!add_combinations(plan, next + 1, ranked, err))
            return false;
    }
    return true;
}

static bool add_ranked_sizes(struct plan *plan, struct error *err)
{
    for (size_t i = 0; i < plan->problem->case_count; i++) {
        const struct problem_case *one = &plan->problem->cases[i];

        if (one->ranked && one->runs_on[plan->device.kind] && !add_size(plan, one, err))
            return false;
    }
    return true;
}

static int smallest_first(const void *left, const void *right)
{
    const struct planned_size *first = left;
    const struct planned_size *second = right;

    if (first->bytes_needed != second->bytes_needed)
        return first->bytes_needed < second->bytes_needed ? -1 : 1;
    return first->position < second->position ? -1 : 1;
}

static char *explain_skip(const struct plan *plan, const struct planned_size *size)
{
    return xformat("the buffers and the reference's copy need %s, and the device %s %s",
                   size->bytes_needed < 0x1p63 ? bytes_label((uint64_t)size->bytes_needed).text
                                               : "exabytes",
                   fits(plan, size) ? "could not spare that of its" : "has",
                   bytes_label(plan->device.memory_bytes).text);
}

bool plan_choose_sizes(struct plan *plan, const struct device *device, struct error *err)
{
    struct problem_case ranked = *spec_first_ranked(plan->problem, device->kind);

    plan->device = *device;
    if (!(plan->sweep_count ? add_combinations(plan, 0, &ranked, err)
                            : add_ranked_sizes(plan, err)))
        return false;

    qsort(plan->sizes, plan->count, sizeof *plan->sizes, smallest_first);
    if (plan->runnable > 0)
        return true;

    AUTO_FREE char *reason = explain_skip(plan, &plan->sizes[0]);
    return fail_input(err, "no size fits: at %s, %s", plan->sizes[0].ranked.name, reason);
}

bool plan_drop_largest(struct plan *plan)
{
    double bytes = plan->sizes[plan->runnable - 1].bytes_needed;

    if (plan->runnable == 1 || bytes < SUSPECT_SHARE * (double)plan->device.memory_bytes)
        return false;

    plan->runnable--;
    return true;
}

struct problem plan_problem(const struct plan *plan)
{
    AUTO_FREE struct problem_case *ranked = xcalloc(plan->runnable, sizeof *ranked);

    for (size_t i = 0; i < plan->runnable; i++)
        ranked[i] = plan->sizes[i].ranked;

    /* Without a sweep the emulator models the GPU's sizes, as it does for the leaderboard. */
    struct problem resized = spec_resize(plan->problem, plan->device.kind, ranked, plan->runnable);
    resized.has_users_sizes = plan->sweep_count > 0;
    return resized;
}

/* The names of the sweep that has the most values. */
static void add_axis(struct summary *summary, const struct plan *plan)
{
    const struct sweep *longest = NULL;

    for (size_t i = 0; i < plan->sweep_count; i++) {
        if (!longest || plan->sweeps[i].value_count > longest->value_count)
            longest = &plan->sweeps[i];
    }
    for (size_t i = 0; longest && i < longest->parameter_count; i++) {
        const char *name = plan->problem->signature.parameters[longest->parameters[i]].name;

        *APPEND(summary->axis, summary->axis_count) = name;
    }
}

struct summary plan_summarize(const struct plan *plan)
{
    struct summary summary = {plan->problem->id};

    add_axis(&summary, plan);
    for (size_t i = 0; i < plan->count; i++) {
        const struct planned_size *size = &plan->sizes[i];
        struct sizes scalars = case_sizes(plan->problem, &size->ranked);

        if (i < plan->runnable)
            *APPEND(summary.sizes, summary.size_count) =
                (struct bench_size){scalars, size->ranked.bytes, size->ranked.flops};
        else
            *APPEND(summary.skipped, summary.skipped_count) =
                (struct skipped_size){scalars, explain_skip(plan, size)};
    }
    return summary;
}

void plan_free(struct plan *plan)
{
    free(plan->sweeps);
    free(plan->sizes);
}
