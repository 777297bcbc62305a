#include "runner/emulator/cost/ledger.h"

#include "base/memory.h"
#include "runner/emulator/cost/walk.h"
#include "runner/emulator/ptx/demangle.h"
#include "runner/model/forecast.h"
#include "runner/model/launch.h"

#include <math.h>

_Static_assert(PART_LIMIT <= 16, "a reach has two bits for each part");

/* Later tasks count as repeats of the last that is like them. */
#define TASK_LIMIT 1024

/* For the walks of one call: what they aim to take together, and when they give up. */
#define WALK_STEPS 150000
#define MOST_WALK_STEPS 20000000

struct ledger_kernel {
    const struct program *program;
    uint64_t last_call; /* in which it was launched */
};

static void clear_log(struct task_log *log)
{
    for (size_t i = 0; i < log->list.count; i++)
        free(log->parameters[i]);
    free(log->parameters);
    free(log->list.tasks);
    *log = (struct task_log){0};
}

static void clear_ranked(struct ledger *ledger)
{
    for (size_t index = 0; index < ledger->kernel_count; index++) {
        struct kernel_work *kernel = &ledger->kernels[index];

        free(kernel->parts);
        kernel->parts = NULL;
        kernel->part_count = 0;
        kernel->busiest_runs = 0;
    }
    clear_log(&ledger->ranked);
    ledger->buffers = (struct buffer_table){0};
    ledger->is_cut_short = false;
}

void ledger_free(struct ledger *ledger)
{
    clear_ranked(ledger);
    clear_log(&ledger->plan);
    free(ledger->kernels);
    free(ledger->entries);
}

uint32_t ledger_add_kernel(struct ledger *ledger, const struct program *program,
                           uint32_t frame_bytes)
{
    size_t index = ledger->kernel_count++;

    ledger->kernels = xgrow(ledger->kernels, index, sizeof *ledger->kernels);
    ledger->entries = xgrow(ledger->entries, index, sizeof *ledger->entries);
    ledger->entries[index] = (struct ledger_kernel){program, UINT64_MAX};
    ledger->kernels[index] = (struct kernel_work){.info = program->info};
    if (frame_bytes > program->info.local_bytes)
        ledger->kernels[index].spilled_words = (frame_bytes - program->info.local_bytes) / 4;
    snprintf(ledger->kernels[index].name, sizeof ledger->kernels->name, "%s",
             demangle(program->kernel->source->name).text);
    return (uint32_t)index;
}

void ledger_begin_call(struct ledger *ledger, enum call_purpose purpose,
                       const struct call_sizes *sizes)
{
    ledger->purpose = purpose;
    ledger->sizes = *sizes;
    ledger->call_number++;
    clear_log(&ledger->plan);
    if (purpose == CALL_RANKED) {
        clear_ranked(ledger);
        ledger->ranked_sizes = *sizes;
    }
}

static void log_task(struct task_log *log, const struct task_record *task, const void *parameters,
                     size_t parameter_bytes)
{
    struct task_list *list = &log->list;

    for (size_t i = list->count; list->count >= TASK_LIMIT && i-- > 0;) {
        struct task_record *earlier = &list->tasks[i];

        if (earlier->kind == task->kind && earlier->kernel == task->kernel) {
            earlier->bytes += (task->bytes - earlier->bytes) / ++earlier->repeats;
            return;
        }
    }

    list->tasks = xgrow(list->tasks, list->count, sizeof *list->tasks);
    log->parameters = xgrow(log->parameters, list->count, sizeof *log->parameters);
    log->parameters[list->count] =
        task->kind == TASK_LAUNCH ? xcalloc(parameter_bytes + 1, 1) : NULL;
    if (parameter_bytes > 0)
        memcpy(log->parameters[list->count], parameters, parameter_bytes);
    list->tasks[list->count++] = *task;
}

static void log_launch(const struct ledger *ledger, struct task_log *log, uint32_t kernel,
                       const struct launch_shape *shape, const void *parameters)
{
    log_task(log, &(struct task_record){TASK_LAUNCH, 1, kernel, *shape}, parameters,
             ledger->kernels[kernel].info.parameter_bytes);
}

/* Whether more than one block has loaded anything from global memory. */
static bool has_spread(const struct block *block)
{
    const struct launch *launch = block->launch;
    uint64_t total = 0;
    uint64_t longest = 0;

    for (uint32_t part = 0; part < launch->program->part_count; part++) {
        total += block->times.total[part].rounds;
        longest += block->times.longest[part].rounds;
    }
    return launch->block_count > 1 && (total > longest || longest == 0);
}

static void add_sighting(struct ledger *ledger, uint32_t index, const struct block *block)
{
    struct kernel_work *kernel = &ledger->kernels[index];

    if (ledger->entries[index].last_call != ledger->call_number) {
        ledger->entries[index].last_call = ledger->call_number;
        kernel->sighting_count += kernel->sighting_count < SIGHTING_LIMIT;
        kernel->sightings[kernel->sighting_count - 1] =
            (struct sighting){sizes_data_bytes(&ledger->sizes)};
    }

    struct sighting *sighting = &kernel->sightings[kernel->sighting_count - 1];
    memcpy(sighting->scalars, ledger->sizes.scalars, sizeof sighting->scalars);
    sighting->launches++;
    sighting->has_spread |= has_spread(block);
    sighting->blocks = fmax(sighting->blocks, (double)block->launch->block_count);
    for (uint32_t i = 0; i < block->launch->program->site_count; i++)
        sighting->bytes += (double)block->sites[i].bytes;
}

static void make_parts(struct kernel_work *kernel, const struct program *program)
{
    kernel->part_count = program->part_count;
    kernel->parts = xcalloc(kernel->part_count, sizeof *kernel->parts);
}

static double time_launch(const struct block *block)
{
    const struct launch *launch = block->launch;
    struct kernel_work alone = {.info = launch->program->info};
    struct buffer_table buffers = {0};

    make_parts(&alone, launch->program);
    tally_launch(block, &buffers, &alone);

    double us = launch_us_alone(&modelled_card, &alone, &launch->shape, buffers.records);
    free(alone.parts);
    return us;
}

double ledger_add_launch(struct ledger *ledger, uint32_t kernel, const struct block *block,
                         bool succeeded)
{
    const struct launch *launch = block->launch;
    struct kernel_work *work = &ledger->kernels[kernel];

    add_sighting(ledger, kernel, block);
    if (ledger->purpose == CALL_RANKED) {
        if (!work->parts)
            make_parts(work, launch->program);
        tally_launch(block, &ledger->buffers, work);
        log_launch(ledger, &ledger->ranked, kernel, &launch->shape, launch->parameters);
        ledger->is_cut_short |= !succeeded;
    }
    return succeeded ? time_launch(block) : 0;
}

void ledger_plan_launch(struct ledger *ledger, uint32_t kernel, const struct launch_shape *shape,
                        const void *parameters)
{
    log_launch(ledger, &ledger->plan, kernel, shape, parameters);
}

static uint32_t buffer_at(struct ledger *ledger, const struct region_table *memory,
                          uint64_t address)
{
    const struct region *region = address ? region_find(memory, address, 0) : NULL;

    return region ? buffer_table_find(&ledger->buffers, memory, region) : NO_BUFFER;
}

double ledger_add_transfer(struct ledger *ledger, const struct region_table *memory,
                           const struct transfer *transfer)
{
    struct task_record task = {TASK_COPY, 1, .bytes = (double)transfer->bytes};

    if (transfer->kind == EMULATOR_MEMSET)
        task.kind = TASK_SET;
    else if (transfer->kind == EMULATOR_COPY_WITH_HOST)
        task.kind = transfer->destination ? TASK_UPLOAD : TASK_READ_BACK;

    if (ledger->purpose == CALL_RANKED) {
        task.destination = buffer_at(ledger, memory, transfer->destination);
        task.source = buffer_at(ledger, memory, transfer->source);
    }
    if (ledger->purpose != CALL_CHECKED)
        log_task(ledger->purpose == CALL_RANKED ? &ledger->ranked : &ledger->plan, &task, NULL, 0);
    return transfer_us(&modelled_card, task.kind, task.bytes);
}

static void walk_log(const struct ledger *ledger, struct task_log *log)
{
    int64_t steps_left = MOST_WALK_STEPS;

    for (size_t i = 0; i < log->list.count; i++) {
        struct task_record *task = &log->list.tasks[i];
        AUTO_FREE void *parameters = log->parameters[i];

        log->parameters[i] = NULL;
        if (parameters && ledger->kernels[task->kernel].parts)
            walk_launch(ledger->entries[task->kernel].program, parameters, task,
                        WALK_STEPS / (int64_t)log->list.count, &steps_left);
    }
}

struct reach ledger_reach(const struct ledger *ledger)
{
    const struct task_list *plan = &ledger->plan.list;
    struct reach reach = {0};

    for (size_t i = 0; i < plan->count; i++) {
        const struct task_record *task = &plan->tasks[i];

        if (ledger->plan.parameters[i] && task->kernel < COUNT_OF(reach.parts) &&
            reach.parts[task->kernel] == 0)
            reach.parts[task->kernel] = walk_reach(ledger->entries[task->kernel].program,
                                                   ledger->plan.parameters[i], &task->shape);
    }
    return reach;
}

void ledger_forecast(struct ledger *ledger, const struct call_sizes *target, bool follows_plan,
                     struct forecast *out)
{
    struct call_work work = {ledger->ranked.list, ledger->kernels, ledger->kernel_count,
                             .buffer_count = ledger->buffers.count};
    struct forecast_request request = {&modelled_card, &work, &ledger->ranked_sizes, target,
                                       .is_cut_short = ledger->is_cut_short};

    memcpy(work.buffers, ledger->buffers.records, sizeof work.buffers);
    walk_log(ledger, &ledger->ranked);
    if (!target || ledger->is_cut_short) {
        request.target = request.checked;
        request.plan = &work.list;
    } else if (follows_plan) {
        walk_log(ledger, &ledger->plan);
        request.plan = &ledger->plan.list;
    }
    forecast_make(&request, out);
}
