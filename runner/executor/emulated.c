#include "runner/executor/emulated.h"

#include "base/cores.h"
#include "base/memory.h"
#include "runner/compile/compile.h"
#include "runner/core/fill_kind.h"
#include "runner/emulator/emulator.h"
#include "runner/executor/backlog.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define MOST_THREADS 16

/* What moving data costs of the step budget, so that it bounds a loop of copies too. */
#define STEPS_PER_OPERATION 400
#define BYTES_PER_STEP 16

/* A plan is given up beyond these. Host code that waits for a result would never end. */
#define PLANNED_OPERATIONS 262144
#define PLANNED_READ_BACKS 1024
#define PLANNED_HOST_BYTES (8 * MIB)

struct emulated {
    struct backend base;
    struct emulator *emulator;
    unsigned char *arguments;
    unsigned char *heap;
    struct emulator_meter meter;
    uint64_t budget;   /* of steps, for this call */
    uint64_t launches; /* in this call */
    struct call_settings settings;
    bool has_ended; /* the call, with no fault */
    struct {
        uint64_t operations;
        uint64_t read_backs;
        uint64_t host_bytes;
    } planned;
    double event_us[EVENT_LIMIT];
    struct stream_order order;
    struct backlog backlog; /* with VARIATION_REVERSED */
};

static struct emulated *emulated_of(struct backend *backend)
{
    return (struct emulated *)backend;
}

static bool fail_mapping(struct fault *fault)
{
    return fail_fault(fault, FAULT_JUDGE, "The emulator cannot map its memory: %s.",
                      strerror(errno));
}

static bool map_arguments(struct backend *backend, int descriptor, uint64_t bytes,
                          struct fault *fault)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);

    emulated_of(backend)->arguments = memory;
    return memory != MAP_FAILED || fail_mapping(fault);
}

static bool unmap_arguments(struct backend *backend, uint64_t bytes, struct fault *fault)
{
    return munmap(emulated_of(backend)->arguments, bytes) == 0 || fail_mapping(fault);
}

static bool grow_heap(struct backend *backend, uint64_t bytes, struct fault *fault)
{
    return mprotect(emulated_of(backend)->heap, bytes, PROT_READ | PROT_WRITE) == 0 ||
           fail_mapping(fault);
}

static unsigned char *host_address(struct backend *backend, uint64_t address)
{
    struct emulated *emulated = emulated_of(backend);

    if (address >= DEVICE_HEAP_BASE)
        return emulated->heap + (address - DEVICE_HEAP_BASE);
    return emulated->arguments + (address - DEVICE_MEMORY_BASE);
}

static bool poison(struct backend *backend, uint64_t address, uint64_t bytes, struct fault *fault)
{
    uint32_t *words = (uint32_t *)host_address(backend, address);
    uint32_t garbage = variation_garbage(emulated_of(backend)->settings.variation).global;

    (void)fault;
    if (!call_runs_kernels(emulated_of(backend)->settings.purpose))
        return true;

    for (uint64_t i = 0; i < bytes / sizeof *words; i++)
        words[i] = garbage;
    return true;
}

static void *allocate_staging(struct backend *backend, uint64_t bytes)
{
    (void)backend;
    return malloc(bytes);
}

static bool load(struct backend *backend, const struct text *module, const struct text *cubin,
                 struct fault *fault)
{
    int cores = cores_usable();
    struct emulator_options options = {
        SUBMISSION_FILE, &backend->memory, stdout,
        .threads = cores < MOST_THREADS ? (unsigned)cores : MOST_THREADS, .cubin = cubin};

    return emulator_create(text_string(module), &options, &emulated_of(backend)->emulator, fault);
}

static bool find_kernel(struct backend *backend, const char *name, struct kernel *kernel,
                        struct fault *fault)
{
    struct emulator_kernel *found;

    if (!emulator_find_kernel(emulated_of(backend)->emulator, name, &found, &kernel->info, fault))
        return false;
    kernel->handle = found;
    return true;
}

static bool find_symbol(struct backend *backend, const char *name, struct symbol_answer *found,
                        struct fault *fault)
{
    return emulator_find_symbol(emulated_of(backend)->emulator, name, &found->address,
                                &found->bytes) ||
           fail_fault(fault, FAULT_RUNTIME_CALL, "The device code has no variable %.100s.", name);
}

/* The executor keeps the shared memory limit. The others are hints that the model leaves out. */
static bool set_kernel_attribute(struct backend *backend, const struct kernel *kernel,
                                 uint32_t attribute, int32_t value, struct fault *fault)
{
    (void)backend;
    (void)kernel;
    (void)attribute;
    (void)value;
    (void)fault;
    return true;
}

static int32_t occupancy(struct backend *backend, const struct kernel *kernel, uint32_t threads,
                         uint64_t dynamic_shared_bytes)
{
    (void)backend;
    return (int32_t)emulator_occupancy(&kernel->info, threads, dynamic_shared_bytes);
}

/* Of the outputs, which the referee has filled. */
static void replace_poison(struct backend *backend)
{
    for (size_t i = 0; i < backend->memory.count; i++) {
        const struct region *region = &backend->memory.regions[i];

        if (region->kind == REGION_OUTPUT && !region->is_filled)
            poison(backend, region->address, region->size, NULL);
    }
}

static bool begin_call(struct backend *backend, const struct call_settings *settings,
                       struct fault *fault)
{
    struct emulated *emulated = emulated_of(backend);

    (void)fault;
    emulated->budget = (uint64_t)(settings->time_limit * EMULATOR_STEPS_PER_SECOND);
    if (settings->step_limit > 0 && settings->step_limit < emulated->budget)
        emulated->budget = settings->step_limit;
    emulated->meter = (struct emulator_meter){.steps_left = emulated->budget};
    emulated->launches = 0;
    emulated->settings = *settings;
    emulated->has_ended = false;
    memset(&emulated->planned, 0, sizeof emulated->planned);
    stream_order_begin_call(&emulated->order);
    emulator_begin_call(emulated->emulator, settings->variation, settings->is_trusted);
    emulator_set_purpose(emulated->emulator, settings->purpose, &settings->sizes);
    if (variation_garbage(settings->variation).global != POISON_WORD)
        replace_poison(backend);
    return true;
}

static bool fail_out_of_steps(const struct emulated *emulated, struct fault *fault)
{
    return fail_fault(fault, FAULT_TIME,
                      "solve used up the emulator's step budget, after %s launches. Look for an "
                      "endless loop around a launch or a copy.",
                      count_label(emulated->launches).text);
}

static bool spend_steps(struct emulated *emulated, uint64_t bytes, struct fault *fault)
{
    uint64_t steps = STEPS_PER_OPERATION + bytes / BYTES_PER_STEP;

    if (steps > emulated->meter.steps_left)
        return fail_out_of_steps(emulated, fault);
    emulated->meter.steps_left -= steps;
    return true;
}

/* For a range that the executor has checked. */
static unsigned char *locate(struct emulated *emulated, uint64_t address, uint64_t bytes)
{
    const struct region *region = region_find(&emulated->base.memory, address, bytes);

    return region->host + (address - region->address);
}

static bool launch(struct emulated *emulated, const struct operation *operation,
                   struct fault *fault)
{
    const struct launch_command *command = &operation->command.launch;

    if (command->cooperative || command->cluster[0])
        return fail_fault(fault, FAULT_UNSUPPORTED,
                          "%s needs a %s launch, which the emulator lacks. Grade it on a GPU.",
                          operation->kernel->name,
                          command->cooperative ? "cooperative" : "cluster");

    bool little_left = emulated->meter.steps_left < emulated->budget / 10;
    emulated->launches++;
    if (spend_steps(emulated, 0, fault) &&
        emulator_launch(emulated->emulator, operation->kernel->handle, &command->shape,
                        operation->payload, &emulated->meter, fault))
        return true;

    /* The budget went on what came before, so this kernel is not the one to point at. */
    return fault->kind == FAULT_TIME && little_left ? fail_out_of_steps(emulated, fault) : false;
}

/* With no data yet. */
static struct transfer transfer_of(const struct command *command)
{
    struct transfer transfer = {EMULATOR_COPY_WITH_HOST, command->memory.destination,
                                command->memory.source, command->memory.bytes};

    if (command->kind == COMMAND_SET) {
        transfer.kind = EMULATOR_MEMSET;
        transfer.value = (unsigned char)command->memory.source;
    } else if (command->kind == COMMAND_COPY_ON_DEVICE) {
        transfer.kind = EMULATOR_COPY_ON_DEVICE;
    }

    if (command->kind == COMMAND_COPY_TO_HOST)
        transfer.destination = 0;
    else if (command->kind != COMMAND_COPY_ON_DEVICE)
        transfer.source = 0;
    return transfer;
}

/* `host` is where a copy to the host goes. */
static bool move(struct emulated *emulated, const struct operation *operation, void *host,
                 struct fault *fault)
{
    struct transfer transfer = transfer_of(&operation->command);

    transfer.data =
        transfer.source ? locate(emulated, transfer.source, transfer.bytes) : operation->payload;

    bool is_kept = emulator_note_transfer(emulated->emulator, &transfer) || host;
    void *destination = host ? host : locate(emulated, transfer.destination, transfer.bytes);
    if (is_kept && transfer.data)
        memmove(destination, transfer.data, transfer.bytes);
    else if (is_kept)
        memset(destination, transfer.value, transfer.bytes);

    emulated->meter.us += emulator_count_transfer(emulated->emulator, &transfer);
    return spend_steps(emulated, transfer.bytes, fault);
}

static bool run(struct emulated *emulated, const struct operation *operation,
                const struct stream_position *position, struct fault *fault)
{
    emulator_enter(emulated->emulator, position);
    return operation->command.kind == COMMAND_LAUNCH ? launch(emulated, operation, fault)
                                                     : move(emulated, operation, NULL, fault);
}

/* Runs those of the operations held back that the clock covers. */
static bool catch_up(struct emulated *emulated, const uint32_t *clock, struct fault *fault)
{
    struct held_operation held;

    while (backlog_take(&emulated->backlog, clock, &held)) {
        bool succeeded = run(emulated, &held.operation, &held.position, fault);

        free((void *)held.operation.payload);
        if (!succeeded)
            return false;
    }
    return true;
}

static bool run_backlog(struct emulated *emulated, struct fault *fault)
{
    return catch_up(emulated, emulated->order.issued.streams, fault);
}

/* The order of the calls is one that streams allow, and the backlog gives another. */
static bool issue(struct emulated *emulated, const struct operation *operation, struct fault *fault)
{
    struct stream_position position = stream_order_add(&emulated->order, &operation->command);

    if (emulated->settings.variation != VARIATION_REVERSED)
        return run(emulated, operation, &position, fault);

    backlog_add(&emulated->backlog, operation, &position);
    return !backlog_is_full(&emulated->backlog) || run_backlog(emulated, fault);
}

/* Work that the free does not follow stays held back, and finds the memory gone. */
static bool release(struct emulated *emulated, const struct command *command, struct fault *fault)
{
    const struct region *region =
        region_find(&emulated->base.memory, command->memory.destination, 0);
    struct stream_position position = stream_order_add(&emulated->order, command);

    if (!catch_up(emulated, position.clock, fault))
        return false;

    emulator_enter(emulated->emulator, &position);
    if (region && region->kind == REGION_SCRATCH)
        emulator_note_transfer(emulated->emulator,
                               &(struct transfer){EMULATOR_FREE, region->address, 0, region->size});
    return true;
}

static bool is_transfer(const struct command *command)
{
    return command->kind == COMMAND_SET || command->kind == COMMAND_COPY_ON_DEVICE ||
           command->kind == COMMAND_COPY_TO_DEVICE || command->kind == COMMAND_COPY_TO_HOST;
}

/* Notes the operation, and does none of it. */
static bool plan(struct emulated *emulated, const struct operation *operation, struct fault *fault)
{
    const struct command *command = &operation->command;

    if (operation->kernel) {
        emulator_plan_launch(emulated->emulator, operation->kernel->handle, &command->launch.shape,
                             operation->payload);
    } else if (is_transfer(command)) {
        struct transfer transfer = transfer_of(command);

        emulator_count_transfer(emulated->emulator, &transfer);
        emulated->planned.read_backs += command->kind == COMMAND_COPY_TO_HOST;
        emulated->planned.host_bytes +=
            transfer.kind == EMULATOR_COPY_WITH_HOST ? transfer.bytes : 0;
    }

    return (++emulated->planned.operations <= PLANNED_OPERATIONS &&
            emulated->planned.read_backs <= PLANNED_READ_BACKS &&
            emulated->planned.host_bytes <= PLANNED_HOST_BYTES) ||
           fail_fault(fault, FAULT_TIME, "The host code does too much to be followed.");
}

static bool accept_operation(struct emulated *emulated, const struct operation *operation,
                             struct fault *fault)
{
    const struct command *command = &operation->command;

    if (!call_runs_kernels(emulated->settings.purpose))
        return plan(emulated, operation, fault);
    if (command->kind == COMMAND_LAUNCH || is_transfer(command))
        return issue(emulated, operation, fault);
    if (command->kind == COMMAND_FREE)
        return release(emulated, command, fault);

    if (command->kind == COMMAND_RECORD_EVENT)
        emulated->event_us[command->events.first] = emulated->meter.us;
    stream_order_follow(&emulated->order, command);
    return catch_up(emulated, emulated->order.host.streams, fault) &&
           spend_steps(emulated, 0, fault);
}

static bool replay(struct backend *backend, const struct operation *operations, size_t count,
                   bool last, struct fault *fault)
{
    struct emulated *emulated = emulated_of(backend);

    for (size_t i = 0; i < count; i++) {
        if (!accept_operation(emulated, &operations[i], fault))
            return false;
    }
    if (last && !run_backlog(emulated, fault))
        return false;

    if (last) {
        emulated->has_ended = true;
        backend->measured.steps = emulated->budget - emulated->meter.steps_left;
    }
    return true;
}

static bool read_back(struct backend *backend, const struct command *copy, void *destination,
                      struct fault *fault)
{
    struct emulated *emulated = emulated_of(backend);

    if (!call_runs_kernels(emulated->settings.purpose)) {
        memset(destination, 0, copy->memory.bytes);
        return plan(emulated, &(struct operation){*copy}, fault);
    }

    struct stream_position position = stream_order_add(&emulated->order, copy);
    if (!catch_up(emulated, position.clock, fault))
        return false;

    emulator_enter(emulated->emulator, &position);
    return move(emulated, &(struct operation){*copy}, destination, fault);
}

static bool elapsed(struct backend *backend, uint32_t first_event, uint32_t second_event,
                    float *milliseconds, struct fault *fault)
{
    const double *us = emulated_of(backend)->event_us;

    *milliseconds = (float)((us[second_event] - us[first_event]) / 1e3);
    return spend_steps(emulated_of(backend), 0, fault);
}

static void take_insights(struct backend *backend, struct insights *out)
{
    struct emulated *emulated = emulated_of(backend);
    const struct call_settings *settings = &emulated->settings;

    emulator_take_insights(emulated->emulator, out);
    if (settings->purpose == CALL_RANKED)
        emulator_forecast(emulated->emulator, settings->has_target ? &settings->target : NULL,
                          false, &out->forecast);
    if (call_runs_kernels(settings->purpose) || !emulated->has_ended)
        return;

    struct reach reach = emulator_reach(emulated->emulator);
    if (settings->purpose == CALL_PLANNED)
        emulator_forecast(emulated->emulator, &settings->sizes, true, &out->forecast);
    out->forecast.reach = reach;
}

static void trace(struct backend *backend, uint64_t address, struct insights *out)
{
    emulator_trace(emulated_of(backend)->emulator, address, out);
}

static const struct backend_calls calls = {
    .map_arguments = map_arguments,
    .unmap_arguments = unmap_arguments,
    .grow_heap = grow_heap,
    .poison = poison,
    .host_address = host_address,
    .allocate_staging = allocate_staging,
    .load = load,
    .find_kernel = find_kernel,
    .find_symbol = find_symbol,
    .set_kernel_attribute = set_kernel_attribute,
    .occupancy = occupancy,
    .begin_call = begin_call,
    .replay = replay,
    .read = read_back,
    .elapsed = elapsed,
    .take_insights = take_insights,
    .trace = trace,
};

bool emulated_backend_create(struct backend **out, struct fault *fault)
{
    struct device_facts facts = emulated_facts();
    void *heap =
        mmap(NULL, facts.heap_bytes + HEAP_STEP, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (heap == MAP_FAILED)
        return fail_mapping(fault);

    struct emulated *emulated = xcalloc(1, sizeof *emulated);
    emulated->base = (struct backend){.calls = &calls, .facts = facts, .runs_at_once = true};
    emulated->heap = heap;
    *out = &emulated->base;
    return true;
}
