/* Pinned memory, and the guards that make host code fault when it touches part of it. The device
 * never sees host memory, so pinned memory serves only for copies. */
#include "runner/guest/runtime.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Offsets of whole pages; empty if `end` is 0. */
struct span {
    size_t start;
    size_t end;
};

/* It shares its pages with nothing else. Each kind of guard covers one span of it, and so may cover
 * more than was asked for. */
struct allocation {
    char *memory;
    size_t bytes;
    struct span guards[GUARD_KIND_COUNT];
    struct allocation *next;
};

static struct allocation *allocations;
static bool has_guards;
static unsigned pauses;

static size_t whole_pages(size_t bytes)
{
    size_t page = (size_t)getpagesize();

    return (bytes + page - 1) / page * page;
}

static struct allocation *find_allocation(const void *pointer)
{
    struct allocation *allocation = allocations;

    while (allocation &&
           (uintptr_t)pointer - (uintptr_t)allocation->memory >= whole_pages(allocation->bytes))
        allocation = allocation->next;
    return allocation;
}

cudaError_t cudaMallocHost(void **ptr, size_t size)
{
    void *memory = NULL;

    if (size > 0) {
        if (whole_pages(size) < size ||
            posix_memalign(&memory, (size_t)getpagesize(), whole_pages(size)) != 0)
            judge_stop(GUEST_OUT_OF_MEMORY);

        struct allocation *allocation = malloc(sizeof *allocation);
        *allocation = (struct allocation){.memory = memory, .bytes = size, .next = allocations};
        allocations = allocation;
    }
    *ptr = memory;
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned int flags)
{
    (void)flags;
    return cudaMallocHost(pHost, size);
}

/* Like NVIDIA's, it waits for the device's copies. */
cudaError_t cudaFreeHost(void *ptr)
{
    struct allocation **link = &allocations;

    judge_finish_copies(ALL_COPIES);
    while (*link && (*link)->memory != ptr)
        link = &(*link)->next;

    if (*link) {
        struct allocation *allocation = *link;

        *link = allocation->next;
        free(allocation);
    }
    free(ptr);
    return cudaSuccess;
}

bool judge_is_pinned(const void *pointer, size_t bytes)
{
    const struct allocation *allocation = find_allocation(pointer);

    return allocation && bytes <= allocation->bytes &&
           (size_t)((const char *)pointer - allocation->memory) <= allocation->bytes - bytes;
}

/* The stricter kind goes last, as the two may overlap. */
static void protect_all(int against_writes, int against_all)
{
    const int protections[GUARD_KIND_COUNT] = {against_writes, against_all};

    for (const struct allocation *one = allocations; one && has_guards; one = one->next) {
        for (int kind = 0; kind < GUARD_KIND_COUNT; kind++) {
            struct span span = one->guards[kind];

            if (span.end > 0)
                mprotect(one->memory + span.start, span.end - span.start, protections[kind]);
        }
    }
}

void judge_pause_guards(void)
{
    if (pauses++ == 0)
        protect_all(PROT_READ | PROT_WRITE, PROT_READ | PROT_WRITE);
}

void judge_resume_guards(void)
{
    if (--pauses == 0)
        protect_all(PROT_READ, PROT_NONE);
}

void judge_add_guard(const void *pinned, size_t bytes, enum guard_kind kind)
{
    struct allocation *allocation = find_allocation(pinned);
    struct span *span = &allocation->guards[kind];
    size_t offset = (size_t)((const char *)pinned - allocation->memory);
    size_t start = offset - offset % (size_t)getpagesize();
    size_t end = whole_pages(offset + bytes);

    if (span->end == 0 || start < span->start)
        span->start = start;
    if (end > span->end)
        span->end = end;
    has_guards = true;
}

void judge_clear_guards(void)
{
    for (struct allocation *one = allocations; one && has_guards; one = one->next) {
        for (int kind = 0; kind < GUARD_KIND_COUNT; kind++)
            one->guards[kind] = (struct span){0};
    }
    has_guards = false;
}

bool judge_is_guarded(const void *pointer, enum guard_kind kind)
{
    const struct allocation *allocation = find_allocation(pointer);

    if (!allocation || pauses > 0)
        return false;

    size_t offset = (size_t)((const char *)pointer - allocation->memory);
    return offset >= allocation->guards[kind].start && offset < allocation->guards[kind].end;
}
