#include "runner/model/forecast.h"

#include "base/memory.h"
#include "base/text.h"
#include "runner/model/hints.h"
#include "runner/model/scaling.h"

#include <stdio.h>
#include <string.h>

#define DOUBTFUL_SHARE 0.02

static void describe_kernel(const struct card_model *card, const struct kernel_time *time,
                            double call_us, struct launch_row *row)
{
    const struct kernel_work *kernel = time->costliest.kernel;

    memcpy(row->kernel, kernel->name, sizeof row->kernel);
    occupancy_describe(&card->limits, card->multiprocessors, &kernel->info,
                       &time->costliest.task->shape, row);
    row->count = (uint64_t)(time->launches + 0.5);
    row->bound = time->costliest_time.bound;
    row->us = time->us;
    row->share = time->us / call_us;
}

/* Beyond the limit, a kernel takes the row of one that costs less. */
static struct launch_row *find_row(struct forecast *forecast, double us)
{
    struct launch_row *cheapest = forecast->rows;

    if (forecast->row_count < FORECAST_ROW_LIMIT)
        return &forecast->rows[forecast->row_count++];

    for (int i = 1; i < FORECAST_ROW_LIMIT; i++)
        cheapest = forecast->rows[i].us < cheapest->us ? &forecast->rows[i] : cheapest;
    return cheapest->us < us ? cheapest : NULL;
}

static void add_rows(const struct card_model *card, const struct projection *projection,
                     const struct kernel_time *times, struct forecast *out)
{
    for (size_t index = 0; index < projection->count; index++) {
        const struct projected_task *task = &projection->tasks[index];

        if (task->kind != TASK_LAUNCH || times[task->kernel].costliest.task != task)
            continue;

        struct launch_row *row = find_row(out, times[task->kernel].us);
        if (row)
            describe_kernel(card, &times[task->kernel], out->us, row);
    }
}

/* The costliest kernel that is inferred, if that matters to the estimate. Failing that, one that
 * fills the card and was never run. Otherwise NULL. */
static const struct kernel_work *find_doubted(const struct forecast_request *request,
                                              const struct kernel_time *times, double call_us)
{
    const struct kernel_work *inferred = NULL;
    const struct kernel_work *unseen = NULL;
    double most = DOUBTFUL_SHARE * call_us;

    for (const struct kernel_time *time = times; time < times + request->work->kernel_count;
         time++) {
        const struct grown_launch *launch = &time->costliest;

        if (time->us > most && launch->task->is_inferred) {
            inferred = launch->kernel;
            most = time->us;
        }
        if (launch->task && !launch->kernel->parts &&
            launch->work.blocks >= request->card->multiprocessors)
            unseen = launch->kernel;
    }
    return inferred ? inferred : unseen;
}

static void explain_doubt(const struct kernel_work *kernel, bool has_plan, struct forecast *out)
{
    struct note *note = &out->hints[out->hint_count++];
    AUTO_TEXT struct text text = {0};

    if (!kernel->parts)
        text_format(
            &text,
            "At the GPU's size the solution also launches %s, which did not run at the size "
            "that was checked. The estimate leaves out its work",
            kernel->name);
    else if (has_plan)
        text_format(
            &text,
            "At the GPU's size the solution does not run %s as it did at the size that was "
            "checked. Only checked work counts, so the estimate scales up what was run here",
            kernel->name);
    else
        text_format(
            &text,
            "The host code could not be followed at the GPU's size, where no kernel is run "
            "and memory is short. The estimate scales up the launches of %s that were run here",
            kernel->name);

    *note = (struct note){NOTE_UNCHECKED, kernel->busiest_line};
    snprintf(note->message, sizeof note->message, "%s, and may be far from a GPU's time.",
             text_string(&text));
}

void forecast_make(const struct forecast_request *request, struct forecast *out)
{
    struct projection projection =
        projection_create(request->work, request->checked, request->target, request->plan);
    AUTO_FREE struct kernel_time *times = xcalloc(request->work->kernel_count + 1, sizeof *times);

    double read_back = 0;

    memset(out, 0, sizeof *out);
    out->us = estimate_us(request->card, &projection, NULL, times);
    add_rows(request->card, &projection, times, out);
    hints_list(request->card, &projection, times, request->is_cut_short, out);
    for (size_t i = 0; i < projection.count; i++) {
        if (projection.tasks[i].kind == TASK_READ_BACK)
            read_back += projection.tasks[i].repeats * projection.tasks[i].bytes;
    }
    out->reads_data_back = read_back >= COVERING_SHARE * projection.data_bytes;

    const struct kernel_work *doubted = find_doubted(request, times, out->us);
    out->is_doubtful = doubted != NULL;
    if (doubted)
        explain_doubt(doubted, request->plan != NULL, out);
    projection_free(&projection);
}
