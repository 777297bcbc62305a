#include "runner/emulator/emulator.h"

#include "base/memory.h"
#include "runner/emulator/cost/ledger.h"
#include "runner/emulator/cost/parts.h"
#include "runner/emulator/decode/decode.h"
#include "runner/emulator/explain/profile.h"
#include "runner/emulator/explain/trace.h"
#include "runner/emulator/grid/grid.h"
#include "runner/emulator/ptx/cubin.h"
#include "runner/emulator/ptx/demangle.h"
#include "runner/emulator/races/global.h"
#include "runner/emulator/races/transfers.h"

#define STEPS_PER_LAUNCH 3000
#define STEPS_PER_SITE 2

struct emulator_kernel {
    struct program program;
    uint32_t number; /* in the ledger */
    bool has_dependent_blocks;
    bool has_missed_reads; /* so its launches watch every region */
};

struct emulator {
    struct module module;
    struct emulator_options options;
    struct emulator_kernel **kernels; /* by the module's index; each is decoded when first found */
    size_t room;
    struct launch launch;
    struct block *block;
    struct core_set core_set;
    struct timeline timeline; /* these three since the call began */
    struct history *history;
    bool has_forgotten;
    bool is_trusted;
    struct profile profile; /* these two since insights were last taken */
    struct warnings warnings;
    struct ledger ledger;
};

static struct token name_of(const char *text)
{
    return (struct token){TOKEN_NAME, strlen(text), text};
}

static void add_symbol_regions(const struct module *module, struct region_table *memory)
{
    for (uint32_t i = 0; i < module->variable_count; i++) {
        const struct module_variable *variable = &module->variables[i];
        struct region region = {variable->address, variable->declaration.size, variable->bytes,
                                REGION_SYMBOL};

        if (variable->bytes) {
            snprintf(region.name, sizeof region.name, "%s",
                     demangle(variable->declaration.name).text);
            region_add(memory, &region);
        }
    }
}

bool emulator_create(const char *ptx, const struct emulator_options *options, struct emulator **out,
                     struct fault *fault)
{
    struct emulator *emulator = xcalloc(1, sizeof *emulator);

    if (!module_read(&emulator->module, ptx, options->source_name, fault)) {
        emulator_destroy(emulator);
        return false;
    }

    emulator->options = *options;
    emulator->room = PROGRAM_ROOM;
    emulator->block = block_create();
    emulator->core_set.count = options->threads < CORE_LIMIT ? options->threads : CORE_LIMIT;
    emulator->kernels = xcalloc(emulator->module.function_count, sizeof *emulator->kernels);
    emulator->history = history_create();
    emulator->launch.memory = options->memory;
    emulator->launch.timeline = &emulator->timeline;
    emulator_begin_call(emulator, VARIATION_NONE, false);
    add_symbol_regions(&emulator->module, options->memory);
    *out = emulator;
    return true;
}

void emulator_destroy(struct emulator *emulator)
{
    if (!emulator)
        return;

    for (uint32_t i = 0; emulator->kernels && i < emulator->module.function_count; i++) {
        if (emulator->kernels[i])
            program_free(&emulator->kernels[i]->program);
        free(emulator->kernels[i]);
    }

    block_destroy(emulator->block);
    core_set_free(&emulator->core_set);
    timeline_clear(&emulator->timeline);
    history_destroy(emulator->history);
    profile_clear(&emulator->profile);
    ledger_free(&emulator->ledger);
    free(emulator->kernels);
    module_free(&emulator->module);
    free(emulator);
}

bool emulator_find_kernel(struct emulator *emulator, const char *name,
                          struct emulator_kernel **kernel, struct kernel_info *info,
                          struct fault *fault)
{
    const struct module *module = &emulator->module;
    const struct module_function *source = module_find_function(module, name_of(name));

    if (!source || !source->is_kernel || !source->has_body)
        return fail_fault(fault, FAULT_LAUNCH, "The device code has no kernel named %s.",
                          demangle(name_of(name)).text);

    struct emulator_kernel **known = &emulator->kernels[source - module->functions];
    if (!*known) {
        struct emulator_kernel *decoded = xcalloc(1, sizeof *decoded);

        if (!program_decode(&decoded->program, module, source, emulator->options.dispatch,
                            &emulator->room, fault)) {
            program_free(&decoded->program);
            free(decoded);
            return false;
        }
        sites_number(&decoded->program);
        parts_divide(&decoded->program);

        const struct text *cubin = emulator->options.cubin;
        occupancy_set_registers(&modelled_card.limits, &decoded->program.info,
                                cubin ? cubin_registers(cubin, name) : 0);
        decoded->number = ledger_add_kernel(&emulator->ledger, &decoded->program,
                                            cubin ? cubin_frame_bytes(cubin, name) : 0);
        *known = decoded;
    }

    *kernel = *known;
    *info = (*known)->program.info;
    return true;
}

bool emulator_find_symbol(const struct emulator *emulator, const char *name, uint64_t *address,
                          uint64_t *size)
{
    const struct module_variable *variable = module_find_variable(&emulator->module, name_of(name));

    if (!variable || !variable->bytes)
        return false;

    *address = variable->address;
    *size = variable->declaration.size;
    return true;
}

uint32_t emulator_occupancy(const struct kernel_info *info, uint32_t threads,
                            uint64_t dynamic_shared_bytes)
{
    return occupancy_residency(&modelled_card.limits, info, threads, dynamic_shared_bytes).blocks;
}

void emulator_begin_call(struct emulator *emulator, enum variation variation, bool is_trusted)
{
    timeline_clear(&emulator->timeline);
    history_clear(emulator->history);
    emulator->timeline.position = (struct stream_position){0};
    emulator->has_forgotten = false;
    emulator->is_trusted = is_trusted;
    emulator->launch.variation = variation;
    emulator->launch.garbage = variation_garbage(variation).on_chip;
}

void emulator_enter(struct emulator *emulator, const struct stream_position *position)
{
    emulator->timeline.position = *position;
}

static const struct task *add_task(struct emulator *emulator, struct task task)
{
    if (timeline_is_full(&emulator->timeline)) {
        timeline_clear(&emulator->timeline);
        history_clear(emulator->history);
        emulator->has_forgotten = true;
    }
    return timeline_add(&emulator->timeline, task);
}

bool emulator_note_transfer(struct emulator *emulator, const struct transfer *transfer)
{
    const struct timeline *timeline = &emulator->timeline;
    const struct task *task =
        add_task(emulator, (struct task){.transfer = transfer->kind,
                                         .destination = transfer->destination,
                                         .bytes = transfer->destination ? transfer->bytes : 0});

    /* In one stream, a transfer races with nothing. Nothing at all comes after a free. */
    if (!timeline->uses_streams || emulator->is_trusted ||
        (transfer->kind == EMULATOR_FREE && timeline->horizon == task->first_serial))
        return true;
    return transfers_check(&emulator->launch, emulator->history, transfer, &emulator->warnings);
}

/* Moves to the next index in x, then y, then z. */
static void advance(uint32_t index[3], const uint32_t size[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (++index[axis] < size[axis])
            return;
        index[axis] = 0;
    }
}

static void number_threads(struct launch *launch)
{
    uint32_t index[3] = {0};

    for (uint32_t thread = 0; thread < launch->warp_count * WARP_SIZE; thread++) {
        for (int axis = 0; axis < 3; axis++)
            launch->thread_indexes[thread / WARP_SIZE][axis].lanes[thread % WARP_SIZE] =
                index[axis];
        advance(index, launch->shape.block);
    }
}

static bool prepare_launch(struct launch *launch, const struct program *program,
                           const struct launch_shape *shape, struct fault *fault)
{
    double threads = (double)shape->block[0] * shape->block[1] * shape->block[2];
    bool has_blocks = shape->grid[0] && shape->grid[1] && shape->grid[2];

    if (!has_blocks || threads < 1 || threads > WARPS_PER_BLOCK * WARP_SIZE ||
        shape->dynamic_shared_bytes > EMULATOR_SHARED_PER_BLOCK - program->info.static_shared_bytes)
        return fail_fault(fault, FAULT_LAUNCH,
                          "The launch of %s is outside the device's limits on blocks, threads or "
                          "shared memory.",
                          demangle(program->kernel->source->name).text);

    launch->program = program;
    launch->shape = *shape;
    launch->block_count = index_count(shape->grid);
    launch->overflow_turn =
        launch->variation == VARIATION_OVERFLOWS ? launch->block_count - 1 : UINT64_MAX;
    launch->thread_count = (uint32_t)threads;
    launch->warp_count = (launch->thread_count + WARP_SIZE - 1) / WARP_SIZE;
    launch->shared_bytes = shape->dynamic_shared_bytes
                               ? program->dynamic_shared_offset + shape->dynamic_shared_bytes
                               : program->info.static_shared_bytes;
    number_threads(launch);
    return true;
}

/* The block that failed has not added its time. */
static void count_unfinished_block(struct block *block)
{
    uint32_t part_count = block->launch->program->part_count;

    for (uint32_t i = 0; i < block->launch->warp_count; i++)
        warp_time_take_later(&block->slowest, &block->warps[i].time, part_count);
    block_times_add(&block->times, block->slowest.parts, block->slowest.parts, part_count);
}

/* Keeps what the launch has shown, and gives its modelled microseconds. */
static double learn_from_launch(struct emulator *emulator, const struct emulator_kernel *kernel,
                                bool succeeded)
{
    struct block *block = emulator->block;

    if (!succeeded)
        count_unfinished_block(block);
    profile_add_launch(&emulator->profile, &kernel->program, block->sites);
    for (uint32_t i = 0; i < block->warnings.count; i++)
        warnings_add(&emulator->warnings, &block->warnings.list[i]);
    return ledger_add_launch(&emulator->ledger, kernel->number, block, succeeded);
}

/* Runs the block that went out of bounds again, and rewords its fault if an overflow was the cause.
 * The call has failed, so what that does to memory is of no account. */
static void look_for_overflow(struct emulator *emulator, uint64_t step_limit, struct fault *fault)
{
    struct launch *launch = &emulator->launch;
    struct block *block = emulator->block;
    struct fault again = {0};

    launch->overflow_turn = block->turn;
    launch->global = NULL;
    launch->output = NULL;

    block_begin_launch(block, launch, step_limit, &again);
    block_run(block, launch->overflow_turn);
    if (block->has_found_overflow)
        *fault = again;
    block_end_launch(block);
}

static bool run_launch(struct emulator *emulator, struct emulator_kernel *kernel,
                       struct emulator_meter *meter, struct fault *fault)
{
    const struct launch *launch = &emulator->launch;
    struct block *block = emulator->block;

    block_begin_launch(block, launch, meter->steps_left, fault);
    block->steps = STEPS_PER_LAUNCH + 4 * launch->thread_count + launch->memory->count / 16 +
                   emulator->module.function_count + STEPS_PER_SITE * kernel->program.site_count;
    bool succeeded = grid_run(block, &emulator->core_set, &kernel->has_dependent_blocks);

    meter->us += learn_from_launch(emulator, kernel, succeeded);
    block->steps += frames_allocation_steps(block);
    meter->steps_left -= block_is_out_of_steps(block) ? meter->steps_left : block->steps;
    block_end_launch(block);

    if (!succeeded && fault->kind == FAULT_OUT_OF_BOUNDS)
        look_for_overflow(emulator, 2 * block->steps, fault);
    return succeeded;
}

bool emulator_launch(struct emulator *emulator, struct emulator_kernel *kernel,
                     const struct launch_shape *shape, const void *parameters,
                     struct emulator_meter *meter, struct fault *fault)
{
    struct launch *launch = &emulator->launch;
    const struct program *program = &kernel->program;

    if (!prepare_launch(launch, program, shape, fault))
        return false;

    /* Cards start blocks in rising order, and a block that waits on a flag may count on that. */
    bool is_reversed = launch->variation == VARIATION_REVERSED && !program->polls_global;
    launch->task = add_task(
        emulator, (struct task){.program = program, .shape = *shape, .is_reversed = is_reversed});

    AUTO_FREE bool *watched = xcalloc(launch->memory->count, sizeof *watched);
    struct global_shadow shadow = {emulator->history, .watched_regions = watched};

    shadow.watches_all = kernel->has_missed_reads || emulator->timeline.uses_streams;
    launch->global = emulator->is_trusted ? NULL : &shadow;
    launch->parameters = parameters;
    launch->output = emulator->options.output;

    bool succeeded = run_launch(emulator, kernel, meter, fault);
    kernel->has_missed_reads |= shadow.has_missed_reads;
    launch->global = NULL;
    free(shadow.publications.rows);
    return succeeded;
}

static bool has_whole_history(const struct emulator *emulator)
{
    return !emulator->has_forgotten && !history_is_full(emulator->history);
}

void emulator_trace(struct emulator *emulator, uint64_t address, struct insights *out)
{
    memset(out, 0, sizeof *out);
    if (!emulator->is_trusted && has_whole_history(emulator))
        trace_element(&emulator->launch, emulator->history, address, out);
}

void emulator_take_insights(struct emulator *emulator, struct insights *out)
{
    memset(out, 0, sizeof *out);
    warnings_list(&emulator->warnings, out);
    if (history_is_full(emulator->history))
        out->notes[out->note_count++] = (struct note){
            NOTE_UNCHECKED, .message = "The solution used more global memory than the emulator can "
                                       "watch, so some of it was not checked for races."};

    profile_list_lines(&emulator->profile, out);

    emulator->warnings.count = 0;
    profile_clear(&emulator->profile);
}

void emulator_set_purpose(struct emulator *emulator, enum call_purpose purpose,
                          const struct call_sizes *sizes)
{
    ledger_begin_call(&emulator->ledger, purpose, sizes);
}

void emulator_plan_launch(struct emulator *emulator, const struct emulator_kernel *kernel,
                          const struct launch_shape *shape, const void *parameters)
{
    ledger_plan_launch(&emulator->ledger, kernel->number, shape, parameters);
}

double emulator_count_transfer(struct emulator *emulator, const struct transfer *transfer)
{
    return ledger_add_transfer(&emulator->ledger, emulator->options.memory, transfer);
}

struct reach emulator_reach(const struct emulator *emulator)
{
    return ledger_reach(&emulator->ledger);
}

void emulator_forecast(struct emulator *emulator, const struct call_sizes *target,
                       bool follows_plan, struct forecast *out)
{
    ledger_forecast(&emulator->ledger, target, follows_plan, out);
}
