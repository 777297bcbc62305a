#include "runner/emulator/grid/batch.h"

#include "base/memory.h"
#include "runner/emulator/races/global.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

#define STACK_BYTES MIB

/* For a block's registers, and again for its local memory. Larger blocks run one at a time. */
#define MEMORY_PER_CORE (16 * MIB)

/* Cores take several blocks at a time, but few enough that they finish together. */
#define CHUNKS_PER_CORE 64

struct batch {
    alignas(128) struct batch_plan plan; /* apart from the stack of the core that holds it */
    uint32_t chunk;
    atomic_uint next;
    atomic_bool has_failed;
};

struct core {
    struct batch *batch;
    struct block *block;
    struct fault fault;
    pthread_t thread;
    bool has_thread;
};

static bool run_chunk(struct core *core, uint32_t first)
{
    struct batch *batch = core->batch;
    uint32_t end = first + batch->chunk < batch->plan.block_count ? first + batch->chunk
                                                                  : batch->plan.block_count;

    for (uint32_t i = first; i < end; i++) {
        if (atomic_load_explicit(&batch->has_failed, memory_order_relaxed) ||
            !block_run(core->block, batch->plan.first_block + i))
            return false;
    }
    return true;
}

/* Each core takes its blocks in rising order, so those of one core may depend on each other. */
static void *run_core(void *argument)
{
    struct core *core = argument;
    struct batch *batch = core->batch;

    for (;;) {
        uint32_t first = atomic_fetch_add(&batch->next, batch->chunk);

        if (first >= batch->plan.block_count)
            return NULL;
        if (!run_chunk(core, first)) {
            atomic_store(&batch->has_failed, true);
            return NULL;
        }
    }
}

/* If a thread cannot be had, the others do its share. */
static void run_cores(struct core *cores, unsigned count)
{
    pthread_attr_t attributes;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    for (unsigned i = 1; i < count; i++)
        cores[i].has_thread =
            pthread_create(&cores[i].thread, &attributes, run_core, &cores[i]) == 0;
    pthread_attr_destroy(&attributes);

    run_core(&cores[0]);
    for (unsigned i = 1; i < count; i++) {
        if (cores[i].has_thread)
            pthread_join(cores[i].thread, NULL);
    }
}

static enum batch_outcome judge_batch(const struct core_set *core_set, const struct core *cores,
                                      unsigned count, const struct block *total)
{
    enum batch_outcome outcome = BATCH_DONE;
    uint64_t steps = total->steps;

    if (journal_has_conflict(core_set->journal))
        return BATCH_DEPENDENT;

    for (unsigned i = 0; i < count; i++) {
        if (cores[i].block->needs_order)
            return BATCH_DEPENDENT;
        if (cores[i].fault.kind != FAULT_NONE && outcome != BATCH_FAULTED)
            outcome = cores[i].fault.kind == FAULT_TIME ? BATCH_TOO_LONG : BATCH_FAULTED;
        steps += cores[i].block->steps;
    }
    return outcome == BATCH_DONE && steps > total->step_limit ? BATCH_TOO_LONG : outcome;
}

static void prepare_core(struct core_set *core_set, unsigned index, const struct launch *launch,
                         struct core *core)
{
    if (!core_set->blocks[index])
        core_set->blocks[index] = block_create();

    core->block = core_set->blocks[index];
    block_begin_launch(core->block, launch, core->batch->plan.steps_per_core, &core->fault);
    core->block->journal = journal_part(core_set->journal, index);
    core->block->memory_limit = MEMORY_PER_CORE;
}

enum batch_outcome batch_run(struct core_set *core_set, const struct batch_plan *plan,
                             struct block *total)
{
    if (!core_set->journal)
        core_set->journal = journal_create(total->launch->memory, core_set->count);

    struct batch batch = {*plan, 1 + plan->block_count / (plan->cores * CHUNKS_PER_CORE)};
    struct core cores[CORE_LIMIT];
    for (unsigned i = 0; i < plan->cores; i++) {
        cores[i] = (struct core){&batch};
        prepare_core(core_set, i, total->launch, &cores[i]);
    }

    struct global_shadow *shadow = total->launch->global;
    if (shadow)
        history_begin_batch(shadow->history);
    run_cores(cores, plan->cores);

    enum batch_outcome outcome = judge_batch(core_set, cores, plan->cores, total);
    for (unsigned i = 0; i < plan->cores; i++) {
        if (outcome == BATCH_DONE)
            block_absorb(total, cores[i].block);
        block_end_launch(cores[i].block);
    }

    if (outcome != BATCH_DONE)
        journal_undo(core_set->journal);
    journal_clear(core_set->journal);
    if (shadow)
        history_end_batch(shadow->history, outcome != BATCH_DONE);
    return outcome;
}

void core_set_end_launch(struct core_set *core_set)
{
    journal_destroy(core_set->journal);
    core_set->journal = NULL;
}

void core_set_free(struct core_set *core_set)
{
    for (int i = 0; i < CORE_LIMIT; i++)
        block_destroy(core_set->blocks[i]);
}
