/* The emulator as an executor's back end. */
#include "runner/executor/backend.h"

#include "base/cores.h"
#include "base/memory.h"
#include "runner/compile/compile.h"
#include "runner/device.h"
#include "runner/emulator/emulator.h"
#include "runner/referee/fill_kind.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define HEAP_BYTES GIB
#define WARP_SIZE 32
#define MOST_THREADS 16

/* What moving data costs of the step budget, so that it bounds a loop of copies too. */
#define STEPS_PER_OPERATION 400
#define BYTES_PER_STEP 16

struct emulated {
    struct backend base;
    struct emulator *emulator;
    unsigned char *arguments;
    unsigned char *heap;
    struct emulator_meter meter;
    uint64_t budget;   /* of steps, for this call */
    uint64_t launches; /* in this call */
    uint64_t event_cycles[EVENT_LIMIT];
};

static const struct device_facts facts = {
    .name = EMULATOR_DEVICE_NAME,
    .memory_bytes = HEAP_BYTES,
    .heap_bytes = HEAP_BYTES,
    .attributes =
        {
            [ATTRIBUTE_THREADS_PER_BLOCK] = 1024,
            [ATTRIBUTE_BLOCK_X] = 1024,
            [ATTRIBUTE_BLOCK_X + 1] = 1024,
            [ATTRIBUTE_BLOCK_X + 2] = 64,
            [ATTRIBUTE_GRID_X] = INT32_MAX,
            [ATTRIBUTE_GRID_X + 1] = 65535,
            [ATTRIBUTE_GRID_X + 2] = 65535,
            [ATTRIBUTE_SHARED_PER_BLOCK] = 48 * 1024,
            [ATTRIBUTE_CONSTANT_MEMORY] = 64 * 1024,
            [ATTRIBUTE_WARP_SIZE] = WARP_SIZE,
            [ATTRIBUTE_REGISTERS_PER_BLOCK] = 65536,
            [ATTRIBUTE_CLOCK_KHZ] = EMULATOR_CLOCK_KHZ,
            [ATTRIBUTE_MULTIPROCESSORS] = EMULATOR_MULTIPROCESSORS,
            [ATTRIBUTE_MEMORY_CLOCK_KHZ] = 1215000,
            [ATTRIBUTE_MEMORY_BUS_BITS] = 5120,
            [ATTRIBUTE_L2_BYTES] = 40 * 1024 * 1024,
            [ATTRIBUTE_THREADS_PER_MULTIPROCESSOR] = EMULATOR_THREADS_PER_MULTIPROCESSOR,
            [ATTRIBUTE_UNIFIED_ADDRESSING] = 1,
            [ATTRIBUTE_MAJOR] = 8,
            [ATTRIBUTE_MINOR] = 0,
            [ATTRIBUTE_SHARED_PER_MULTIPROCESSOR] = EMULATOR_SHARED_PER_MULTIPROCESSOR,
            [ATTRIBUTE_REGISTERS_PER_MULTIPROCESSOR] = 65536,
            [ATTRIBUTE_SHARED_PER_BLOCK_OPT_IN] = EMULATOR_SHARED_PER_BLOCK,
            [ATTRIBUTE_BLOCKS_PER_MULTIPROCESSOR] = EMULATOR_BLOCKS_PER_MULTIPROCESSOR,
            [ATTRIBUTE_RESERVED_SHARED] = EMULATOR_RESERVED_SHARED,
            [ATTRIBUTE_MEMORY_POOLS] = 1,
        },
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

    (void)fault;
    for (uint64_t i = 0; i < bytes / sizeof *words; i++)
        words[i] = POISON_WORD;
    return true;
}

static void *allocate_staging(struct backend *backend, uint64_t bytes)
{
    (void)backend;
    return malloc(bytes);
}

static bool load(struct backend *backend, const struct text *module, const struct text *tools,
                 struct fault *fault)
{
    int cores = cores_usable();
    struct emulator_options options = {SUBMISSION_FILE, &backend->memory, stdout,
                                       .threads =
                                           cores < MOST_THREADS ? (unsigned)cores : MOST_THREADS};

    (void)tools;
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
    uint64_t shared =
        kernel->info.static_shared_bytes + dynamic_shared_bytes + EMULATOR_RESERVED_SHARED;
    uint64_t by_shared = EMULATOR_SHARED_PER_MULTIPROCESSOR / shared;
    uint64_t by_threads = EMULATOR_THREADS_PER_MULTIPROCESSOR / round_up(threads, WARP_SIZE);
    uint64_t blocks = by_shared < by_threads ? by_shared : by_threads;

    (void)backend;
    return blocks < EMULATOR_BLOCKS_PER_MULTIPROCESSOR ? (int32_t)blocks
                                                       : EMULATOR_BLOCKS_PER_MULTIPROCESSOR;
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
    emulator_begin_call(emulated->emulator, VARIATION_NONE, false);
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

static bool pay_for_transfer(struct emulated *emulated, enum emulator_transfer transfer,
                             uint64_t bytes, struct fault *fault)
{
    emulated->meter.cycles += emulator_transfer_cycles(transfer, bytes);
    return spend_steps(emulated, bytes, fault);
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

/* Streams need no more than this: the order of the calls is one that they allow. */
static bool run(struct emulated *emulated, const struct operation *operation, struct fault *fault)
{
    const struct command *command = &operation->command;
    uint64_t destination = command->memory.destination;
    uint64_t bytes = command->memory.bytes;

    switch (command->kind) {
    case COMMAND_LAUNCH:
        return launch(emulated, operation, fault);
    case COMMAND_SET:
        memset(locate(emulated, destination, bytes), (unsigned char)command->memory.source, bytes);
        return pay_for_transfer(emulated, EMULATOR_MEMSET, bytes, fault);
    case COMMAND_COPY_ON_DEVICE:
        memmove(locate(emulated, destination, bytes),
                locate(emulated, command->memory.source, bytes), bytes);
        return pay_for_transfer(emulated, EMULATOR_COPY_ON_DEVICE, bytes, fault);
    case COMMAND_COPY_TO_DEVICE:
        memcpy(locate(emulated, destination, bytes), operation->payload, bytes);
        return pay_for_transfer(emulated, EMULATOR_COPY_WITH_HOST, bytes, fault);
    case COMMAND_RECORD_EVENT:
        emulated->event_cycles[command->events.first] = emulated->meter.cycles;
        return spend_steps(emulated, 0, fault);
    default:
        return spend_steps(emulated, 0, fault);
    }
}

static bool replay(struct backend *backend, const struct operation *operations, size_t count,
                   bool last, struct fault *fault)
{
    struct emulated *emulated = emulated_of(backend);

    for (size_t i = 0; i < count; i++) {
        if (!run(emulated, &operations[i], fault))
            return false;
    }
    if (last) {
        backend->measured.value = (double)emulated->meter.cycles;
        backend->measured.steps = emulated->budget - emulated->meter.steps_left;
    }
    return true;
}

static bool read_back(struct backend *backend, void *destination, uint64_t address, uint64_t bytes,
                      struct fault *fault)
{
    memcpy(destination, locate(emulated_of(backend), address, bytes), bytes);
    return pay_for_transfer(emulated_of(backend), EMULATOR_COPY_WITH_HOST, bytes, fault);
}

static bool elapsed(struct backend *backend, uint32_t first_event, uint32_t second_event,
                    float *milliseconds, struct fault *fault)
{
    const uint64_t *cycles = emulated_of(backend)->event_cycles;

    *milliseconds =
        (float)(((double)cycles[second_event] - (double)cycles[first_event]) / EMULATOR_CLOCK_KHZ);
    return spend_steps(emulated_of(backend), 0, fault);
}

static void take_insights(struct backend *backend, struct insights *out)
{
    emulator_take_insights(emulated_of(backend)->emulator, out);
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
};

bool emulated_backend_create(struct backend **out, struct fault *fault)
{
    void *heap = mmap(NULL, HEAP_BYTES + HEAP_STEP, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (heap == MAP_FAILED)
        return fail_mapping(fault);

    struct emulated *emulated = xcalloc(1, sizeof *emulated);
    emulated->base = (struct backend){.calls = &calls, .facts = facts, .runs_at_once = true};
    emulated->heap = heap;
    *out = &emulated->base;
    return true;
}
