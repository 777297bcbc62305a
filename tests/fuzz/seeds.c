/* Writes a well-formed command of each kind to the current folder, to start the fuzzer from. */
#include "base/file.h"
#include "base/memory.h"
#include "runner/guest/protocol.h"

static bool write_seed(enum command_kind kind)
{
    static const uint64_t buffer = DEVICE_MEMORY_BASE;
    struct command event = {.kind = COMMAND_RECORD_EVENT};
    struct command command = {.kind = kind};
    const void *payload = &buffer;
    AUTO_TEXT struct text seed = {0};
    struct error err;

    if (kind >= COMMAND_ALLOCATE && kind <= COMMAND_COPY_TO_HOST) {
        command.memory.destination = DEVICE_HEAP_BASE + 4 * KIB;
        command.memory.source = buffer;
        command.memory.bytes = sizeof buffer;
    }
    if (kind == COMMAND_LAUNCH || kind == COMMAND_OCCUPANCY)
        command.launch.shape = (struct launch_shape){{1, 1, 1}, {32, 1, 1}, 0};
    if (kind == COMMAND_LAUNCH || kind == COMMAND_COPY_TO_DEVICE)
        command.payload_bytes = sizeof buffer;
    if (kind == COMMAND_FIND_KERNEL || kind == COMMAND_FIND_SYMBOL) {
        command.payload_bytes = 1;
        payload = kind == COMMAND_FIND_KERNEL ? "k" : "v";
    }

    text_add_bytes(&seed, &event, sizeof event);
    text_add_bytes(&seed, &command, sizeof command);
    text_add_bytes(&seed, payload, command.payload_bytes);

    AUTO_FREE char *name = xformat("seed-%d", kind);
    return file_write(name, seed.data, seed.length, 0644, &err);
}

int main(void)
{
    for (enum command_kind kind = 0; kind < COMMAND_KIND_COUNT; kind++) {
        if (!write_seed(kind))
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
