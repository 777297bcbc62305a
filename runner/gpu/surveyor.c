#include "runner/gpu/surveyor.h"

#include "base/memory.h"
#include "runner/core/occupancy.h"

#include <stdio.h>

/* About 160 of 100,000 launches are timed, and all of the first 32. */
#define SPARSENESS 16

static bool does_work(const struct operation *operation)
{
    uint32_t kind = operation->command.kind;

    return kind == COMMAND_LAUNCH || kind == COMMAND_SET || kind == COMMAND_COPY_ON_DEVICE ||
           kind == COMMAND_COPY_TO_DEVICE;
}

static struct tally *tally_of(struct surveyor *surveyor, const struct kernel *kernel)
{
    uint32_t index = 0;

    while (index < surveyor->kernel_count && surveyor->kernels[index].kernel != kernel)
        index++;
    if (!kernel || index == SURVEY_LIMIT)
        return &surveyor->others;

    if (index == surveyor->kernel_count)
        surveyor->kernels[surveyor->kernel_count++].kernel = kernel;
    return &surveyor->kernels[index];
}

static int add_sample(struct surveyor *surveyor, struct tally *tally,
                      const struct operation *operation)
{
    /* An odd step meets both of two shapes that alternate. */
    tally->next_timed = tally->count + (tally->count / SPARSENESS | 1);
    tally->last_sample = surveyor->sample_count++;
    surveyor->samples = xgrow(surveyor->samples, tally->last_sample, sizeof *surveyor->samples);

    struct sample *sample = &surveyor->samples[tally->last_sample];
    sample->operation = operation;
    sample->tally = tally;
    if (operation->kernel)
        sample->shape = operation->command.launch.shape;

    int status = driver.event_create(&sample->start, 0);
    return status ? status : driver.event_create(&sample->stop, 0);
}

int surveyor_plan(struct surveyor *surveyor, const struct operation *operations, size_t count)
{
    int status = DRIVER_SUCCESS;

    for (size_t i = 0; i < count && !status; i++) {
        if (!does_work(&operations[i]))
            continue;

        struct tally *tally = tally_of(surveyor, operations[i].kernel);
        const uint32_t *grid = operations[i].command.launch.shape.grid;

        if (tally->count == tally->next_timed)
            status = add_sample(surveyor, tally, &operations[i]);
        surveyor->samples[tally->last_sample].weight++;
        tally->count++;
        if (tally->kernel)
            tally->blocks += (double)grid[0] * grid[1] * grid[2];
    }
    return status;
}

const struct sample *surveyor_next(struct surveyor *surveyor, const struct operation *operation)
{
    size_t next = surveyor->enqueued_count;

    if (next == surveyor->sample_count || surveyor->samples[next].operation != operation)
        return NULL;
    return &surveyor->samples[surveyor->enqueued_count++];
}

/* Gives the time of all that the tally counts, and the shape of the longest launch. */
static int add_up(const struct surveyor *surveyor, const struct tally *tally, double *us,
                  struct launch_shape *costliest)
{
    float longest = -1;

    for (size_t i = 0; i < surveyor->sample_count; i++) {
        const struct sample *sample = &surveyor->samples[i];
        float milliseconds;

        if (sample->tally != tally)
            continue;

        int status = driver.event_elapsed(&milliseconds, sample->start, sample->stop);
        if (status)
            return status;

        *us += 1e3 * milliseconds * (double)sample->weight;
        if (milliseconds > longest) {
            longest = milliseconds;
            *costliest = sample->shape;
        }
    }
    return DRIVER_SUCCESS;
}

static struct multiprocessor_limits limits_of(const struct device_facts *facts)
{
    const int32_t *attributes = facts->attributes;

    return (struct multiprocessor_limits){
        .threads = (uint32_t)attributes[ATTRIBUTE_THREADS_PER_MULTIPROCESSOR],
        .blocks = (uint32_t)attributes[ATTRIBUTE_BLOCKS_PER_MULTIPROCESSOR],
        .registers = (uint32_t)attributes[ATTRIBUTE_REGISTERS_PER_MULTIPROCESSOR],
        .shared_bytes = (uint32_t)attributes[ATTRIBUTE_SHARED_PER_MULTIPROCESSOR],
        .reserved_shared_bytes = (uint32_t)attributes[ATTRIBUTE_RESERVED_SHARED],
    };
}

int surveyor_read(const struct surveyor *surveyor, const struct device_facts *facts,
                  struct survey *out)
{
    struct multiprocessor_limits limits = limits_of(facts);
    struct launch_shape shape;

    *out = (struct survey){surveyor->kernel_count, .other_count = surveyor->others.count};
    for (uint32_t i = 0; i < surveyor->kernel_count; i++) {
        const struct tally *tally = &surveyor->kernels[i];
        struct launch_row *row = &out->kernels[i].row;

        int status = add_up(surveyor, tally, &row->us, &shape);
        if (status)
            return status;

        snprintf(row->kernel, sizeof row->kernel, "%s", tally->kernel->name);
        row->count = tally->count;
        out->kernels[i].blocks = tally->blocks;
        occupancy_describe(&limits, (uint32_t)facts->attributes[ATTRIBUTE_MULTIPROCESSORS],
                           &tally->kernel->info, &shape, row);
    }
    return add_up(surveyor, &surveyor->others, &out->other_us, &shape);
}
