#include "runner/emulator/grid/round.h"

#include "base/memory.h"
#include "runner/emulator/races/global.h"

#include <pthread.h>
#include <stdalign.h>
#include <stdatomic.h>

#define STACK_BYTES MIB

/* For a block's registers, and again for its local memory. Larger blocks run one at a time. */
#define MEMORY_PER_CORE (16 * MIB)

/* Cores take several blocks at a time, but few enough that they finish together. */
#define HELPINGS_PER_CORE 64

struct round {
    alignas(128) struct round_plan plan; /* apart from the stack of the core that holds it */
    uint32_t helping;
    atomic_uint next;
    atomic_bool has_failed;
};

struct core {
    struct round *round;
    struct block *block;
    struct fault fault;
    pthread_t thread;
    bool has_thread;
};

static bool run_helping(struct core *core, uint32_t first)
{
    struct round *round = core->round;
    uint32_t end = first + round->helping < round->plan.block_count ? first + round->helping
                                                                    : round->plan.block_count;

    for (uint32_t i = first; i < end; i++) {
        if (atomic_load_explicit(&round->has_failed, memory_order_relaxed) ||
            !block_run(core->block, round->plan.first_block + i))
            return false;
    }
    return true;
}

/* Each core takes its blocks in rising order, so those of one core may depend on each other. */
static void *run_core(void *argument)
{
    struct core *core = argument;
    struct round *round = core->round;

    for (;;) {
        uint32_t first = atomic_fetch_add(&round->next, round->helping);

        if (first >= round->plan.block_count)
            return NULL;
        if (!run_helping(core, first)) {
            atomic_store(&round->has_failed, true);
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

static enum round_outcome judge_round(const struct crew *crew, const struct core *cores,
                                      unsigned count, const struct block *total)
{
    enum round_outcome outcome = ROUND_DONE;
    uint64_t steps = total->steps;

    if (journal_has_conflict(crew->journal))
        return ROUND_DEPENDENT;

    for (unsigned i = 0; i < count; i++) {
        if (cores[i].block->needs_order)
            return ROUND_DEPENDENT;
        if (cores[i].fault.kind != FAULT_NONE && outcome != ROUND_FAULTED)
            outcome = cores[i].fault.kind == FAULT_TIME ? ROUND_TOO_LONG : ROUND_FAULTED;
        steps += cores[i].block->steps;
    }
    return outcome == ROUND_DONE && steps > total->step_limit ? ROUND_TOO_LONG : outcome;
}

static void prepare_core(struct crew *crew, unsigned index, const struct launch *launch,
                         struct core *core)
{
    if (!crew->blocks[index])
        crew->blocks[index] = block_create();

    core->block = crew->blocks[index];
    block_begin_launch(core->block, launch, core->round->plan.steps_per_core, &core->fault);
    core->block->journal = journal_part(crew->journal, index);
    core->block->memory_limit = MEMORY_PER_CORE;
}

enum round_outcome round_run(struct crew *crew, const struct round_plan *plan, struct block *total)
{
    if (!crew->journal)
        crew->journal = journal_create(total->launch->memory, crew->cores);

    struct round round = {*plan, 1 + plan->block_count / (plan->cores * HELPINGS_PER_CORE)};
    struct core cores[CORE_LIMIT];
    for (unsigned i = 0; i < plan->cores; i++) {
        cores[i] = (struct core){&round};
        prepare_core(crew, i, total->launch, &cores[i]);
    }

    struct global_shadow *shadow = total->launch->global;
    if (shadow)
        history_begin_round(shadow->history);
    run_cores(cores, plan->cores);

    enum round_outcome outcome = judge_round(crew, cores, plan->cores, total);
    for (unsigned i = 0; i < plan->cores; i++) {
        if (outcome == ROUND_DONE)
            block_absorb(total, cores[i].block);
        block_end_launch(cores[i].block);
    }

    if (outcome != ROUND_DONE)
        journal_undo(crew->journal);
    journal_clear(crew->journal);
    if (shadow)
        history_end_round(shadow->history, outcome != ROUND_DONE);
    return outcome;
}

void crew_end_launch(struct crew *crew)
{
    journal_destroy(crew->journal);
    crew->journal = NULL;
}

void crew_free(struct crew *crew)
{
    for (int i = 0; i < CORE_LIMIT; i++)
        block_destroy(crew->blocks[i]);
}
