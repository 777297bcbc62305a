#include "runner/referee/engine.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *memory_at(uint64_t address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

static bool open_engine(const struct support *support, struct card *card, struct error *err)
{
    (void)support;
    (void)card;
    (void)err;
    return true;
}

static bool is_throttled(void)
{
    return false;
}

static uint64_t memory_free(void)
{
    return UINT64_MAX;
}

static bool create_shared(uint64_t bytes, uint64_t *address, int *descriptor, struct error *err)
{
    /* Sealed, so that an executor cannot shrink it from under us. */
    *descriptor = memfd_create("arguments", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (*descriptor < 0 || ftruncate(*descriptor, (off_t)bytes) != 0 ||
        fcntl(*descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
        return fail_errno(err, "cannot create the argument buffers");

    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, *descriptor, 0);
    if (memory == MAP_FAILED)
        return fail_errno(err, "cannot map the argument buffers");

    *address = (uintptr_t)memory;
    return true;
}

static bool unmap_shared(uint64_t address, uint64_t bytes, struct error *err)
{
    return munmap(memory_at(address), bytes) == 0 ||
           fail_errno(err, "cannot free the argument buffers");
}

static void fill_with_pattern(unsigned char *bytes, uint64_t length, uint32_t pattern)
{
    uint64_t whole = length - length % sizeof pattern;

    for (uint64_t offset = 0; offset < whole; offset += sizeof pattern)
        memcpy(bytes + offset, &pattern, sizeof pattern);
    memcpy(bytes + whole, &pattern, length - whole);
}

/* The usual fill gets a copy of the code in which its type and kind are constants. */
__attribute__((flatten)) static void fill_uniform_floats(struct fill_task task, void *buffer)
{
    task.type = ELEMENT_F32;
    task.kind = FILL_UNIFORM;
    for (uint64_t draw = 0; draw < fill_draws(&task); draw++)
        fill_draw(&task, buffer, draw);
}

static bool fill(uint64_t address, const struct fill_task *task, struct error *err)
{
    void *buffer = memory_at(address);

    (void)err;
    if (task->kind == FILL_POISON) {
        fill_with_pattern(buffer, task->count * element_size(task->type), task->pattern);
    } else if (task->kind == FILL_UNIFORM && task->type == ELEMENT_F32) {
        fill_uniform_floats(*task, buffer);
    } else {
        for (uint64_t draw = 0; draw < fill_draws(task); draw++)
            fill_draw(task, buffer, draw);
    }
    return true;
}

static bool write_bytes(uint64_t address, const void *bytes, uint64_t length, struct error *err)
{
    (void)err;
    memcpy(memory_at(address), bytes, length);
    return true;
}

static bool copy(uint64_t to, uint64_t from, uint64_t length, struct error *err)
{
    return write_bytes(to, memory_at(from), length, err);
}

static bool wait_for_all(struct error *err)
{
    (void)err;
    return true;
}

static bool read_bytes(void *bytes, uint64_t address, uint64_t length, struct error *err)
{
    return write_bytes((uintptr_t)bytes, memory_at(address), length, err);
}

static bool compare(uint64_t actual, uint64_t expected, const struct compare_task *task,
                    struct compare_totals *out, struct error *err)
{
    uint32_t size = element_size(task->type);
    uint64_t skipped = task->start * size;

    (void)err;
    *out = (struct compare_totals){.first = NO_INDEX};

    /* Equal bits pass every comparison of two buffers. */
    if (task->comparison != COMPARE_TO_PATTERN && task->start < task->count &&
        memcmp(memory_at(actual + skipped), memory_at(expected + skipped),
               task->count * size - skipped) == 0)
        return true;

    for (uint64_t index = task->start; index < task->count; index++)
        compare_element(task, memory_at(actual), memory_at(expected), index, out);
    return true;
}

const struct engine cpu_engine = {
    .open = open_engine,
    .is_throttled = is_throttled,
    .memory_free = memory_free,
    .create_shared = create_shared,
    .unmap_shared = unmap_shared,
    .fill = fill,
    .write = write_bytes,
    .copy = copy,
    .wait = wait_for_all,
    .read = read_bytes,
    .compare = compare,
};
