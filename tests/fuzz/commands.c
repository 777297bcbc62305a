/* Serves any bytes as a guest's commands, on the emulator. Their length picks the variation. */
#include "runner/executor/commands.h"
#include "runner/executor/emulated.h"
#include "tests/fuzz/fuzz.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/memory.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define BUFFER_BYTES (4 * KIB)
#define INPUT_LIMIT (32 * KIB) /* fits in the socket */
#define SECONDS 0.001

extern const struct embedded_file fuzz_files[];

static struct executor executor;

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void set_up(void)
{
    static struct text module;
    AUTO_CLOSE int arguments = memfd_create("arguments", MFD_CLOEXEC);
    struct fault fault;

    text_add(&module, embedded_find(fuzz_files, "module.ptx")->data);
    require(emulated_backend_create(&executor.backend, &fault) &&
            ftruncate(arguments, BUFFER_BYTES) == 0);

    struct backend *backend = executor.backend;
    require(backend->calls->map_arguments(backend, arguments, BUFFER_BYTES, &fault) &&
            backend->calls->load(backend, &module, NULL, &fault));

    backend->facts.heap_bytes = 64 * KIB;
    executor.heap.backend = backend;
    executor.recording.backend = backend;
    region_add(&backend->memory,
               &(struct region){DEVICE_MEMORY_BASE, BUFFER_BYTES,
                                backend->calls->host_address(backend, DEVICE_MEMORY_BASE),
                                REGION_OUTPUT, 4, "buffer"});
}

/* So that an input does the same whatever came before it. */
static void forget(void)
{
    for (size_t i = 0; i < executor.kernel_count; i++) {
        free(executor.kernels[i]->symbol);
        free(executor.kernels[i]);
    }
    executor.kernel_count = 0;
    executor.heap.in_use = 0;
    executor.warning.kind = FAULT_NONE;
    executor.channel.start = executor.channel.end = 0;
    memset(executor.event_recorded, false, sizeof executor.event_recorded);
    region_remove_kind(&executor.backend->memory, REGION_SCRATCH);
}

/* Every input follows these, so that it starts with a kernel and an allocation to name. */
static void send_opening(int socket)
{
    struct command find = {.kind = COMMAND_FIND_KERNEL, .payload_bytes = 1};
    struct command allocate = {.kind = COMMAND_ALLOCATE, .memory.bytes = 100};

    require(descriptor_write(socket, &find, sizeof find) && descriptor_write(socket, "k", 1) &&
            descriptor_write(socket, &allocate, sizeof allocate));
}

/* An executor does no more after a fault, but this one is used again. Each try runs at least one of
 * the operations that it has held back. */
static void empty_backlog(void)
{
    struct fault fault;

    while (!executor.backend->calls->replay(executor.backend, NULL, 0, true, &fault))
        continue;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct insights insights;
    struct call_settings settings = {SECONDS, .variation = size % VARIATION_COUNT};
    struct fault fault = {0};
    int ends[2];

    if (!executor.backend)
        set_up();
    forget();

    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0);
    send_opening(ends[1]);
    require(descriptor_write(ends[1], data, size < INPUT_LIMIT ? size : INPUT_LIMIT));
    shutdown(ends[1], SHUT_WR);

    executor.channel.socket = ends[0];
    channel_begin_call(&executor.channel, SECONDS);
    require(heap_begin_call(&executor.heap, &fault) &&
            executor.backend->calls->begin_call(executor.backend, &settings, &fault));

    /* Whatever a guest sends, a failure is the guest's, and has a message. */
    if (!commands_serve(&executor, &fault))
        require(fault.kind != FAULT_NONE && fault.kind != FAULT_JUDGE && fault.message[0]);

    empty_backlog();
    executor.backend->calls->take_insights(executor.backend, &insights);
    executor.backend->calls->trace(executor.backend, DEVICE_MEMORY_BASE, &insights);

    close(ends[0]);
    close(ends[1]);
    return 0;
}
