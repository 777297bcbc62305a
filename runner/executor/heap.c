#include "runner/executor/heap.h"

#include "base/memory.h"

#include <stdio.h>

#define ALIGNMENT 512
#define GAP (4 * KIB) /* before each allocation, so that an overrun misses its neighbour */
#define REGION_LIMIT 32768

static bool in_heap(const struct region *region)
{
    return region->kind == REGION_SCRATCH || region->kind == REGION_FREED;
}

static uint64_t end_offset(const struct region *region)
{
    return round_up(region->address - DEVICE_HEAP_BASE + region->size, ALIGNMENT);
}

static bool poison(struct heap *heap, uint64_t start, uint64_t end, struct fault *fault)
{
    return start >= end || heap->backend->calls->poison(heap->backend, DEVICE_HEAP_BASE + start,
                                                        end - start, fault);
}

bool heap_begin_call(struct heap *heap, struct fault *fault)
{
    struct region_table *memory = &heap->backend->memory;
    uint64_t start = 0;

    region_remove_kind(memory, REGION_FREED);
    heap->cursor = 0;
    heap->allocations = 0;

    for (size_t i = 0; i < memory->count; i++) {
        const struct region *region = &memory->regions[i];

        if (!in_heap(region))
            continue;
        if (!poison(heap, start, region->address - DEVICE_HEAP_BASE, fault))
            return false;
        start = end_offset(region);
    }

    uint64_t touched = heap->touched;
    heap->touched = start;
    return poison(heap, start, touched, fault);
}

/* The first offset from the cursor on with room for the bytes, or 0. */
static uint64_t find_room(const struct heap *heap, uint64_t bytes)
{
    const struct region_table *memory = &heap->backend->memory;
    uint64_t offset = heap->cursor + GAP;

    if (memory->count >= REGION_LIMIT)
        return 0;

    for (size_t i = 0; i < memory->count; i++) {
        const struct region *region = &memory->regions[i];

        if (!in_heap(region) || end_offset(region) + GAP <= offset)
            continue;
        if (DEVICE_HEAP_BASE + offset + bytes + GAP <= region->address)
            break;
        offset = end_offset(region) + GAP;
    }
    return offset + bytes <= heap->backend->facts.heap_bytes + GAP ? offset : 0;
}

static bool map_up_to(struct heap *heap, uint64_t end, struct fault *fault)
{
    uint64_t wanted = round_up(end, HEAP_STEP);

    if (wanted <= heap->mapped)
        return true;
    if (!heap->backend->calls->grow_heap(heap->backend, wanted, fault) ||
        !poison(heap, heap->mapped, wanted, fault))
        return false;

    heap->mapped = wanted;
    return true;
}

static bool fail_full(const struct heap *heap, uint64_t bytes, struct fault *fault)
{
    const struct backend *backend = heap->backend;

    if (backend->memory.count >= REGION_LIMIT)
        return fail_fault(fault, FAULT_MEMORY,
                          "cudaMalloc was called with %d allocations still in use, which is the "
                          "limit. Free what you no longer need.",
                          REGION_LIMIT);
    return fail_fault(fault, FAULT_MEMORY,
                      "cudaMalloc asked for %s with %s already in use; the limit is %s. Check the "
                      "size, and free what solve allocates: it is called many times.",
                      bytes_label(bytes).text, bytes_label(heap->in_use).text,
                      bytes_label(backend->facts.heap_bytes).text);
}

bool heap_allocate(struct heap *heap, uint64_t bytes, uint64_t *address, bool *recycled,
                   struct fault *fault)
{
    struct backend *backend = heap->backend;

    if (bytes > backend->facts.heap_bytes)
        return fail_full(heap, bytes, fault);

    uint64_t offset = find_room(heap, bytes);
    *recycled = offset == 0;
    if (*recycled) {
        region_remove_kind(&backend->memory, REGION_FREED);
        heap->cursor = 0;
        offset = find_room(heap, bytes);
    }
    if (offset == 0)
        return fail_full(heap, bytes, fault);
    if (!map_up_to(heap, offset + bytes + GAP, fault))
        return false;

    struct region region = {.address = DEVICE_HEAP_BASE + offset, .size = bytes};
    region.kind = REGION_SCRATCH;
    region.host = backend->calls->host_address(backend, region.address);
    snprintf(region.name, sizeof region.name, "cudaMalloc #%u", ++heap->allocations);
    region_add(&backend->memory, &region);

    heap->cursor = end_offset(&region);
    heap->touched = heap->cursor > heap->touched ? heap->cursor : heap->touched;
    heap->in_use += bytes;
    *address = region.address;
    return true;
}

bool heap_free(struct heap *heap, uint64_t address, struct fault *fault)
{
    struct region *region = region_find(&heap->backend->memory, address, 0);

    if (region && (region->kind == REGION_INPUT || region->kind == REGION_OUTPUT))
        return fail_fault(fault, FAULT_RUNTIME_CALL,
                          "cudaFree was given %s, which belongs to the judge. Free only what you "
                          "got from cudaMalloc.",
                          region->name);
    if (!region || !in_heap(region) || region->address != address)
        return fail_fault(fault, FAULT_RUNTIME_CALL,
                          "cudaFree was given a pointer that did not come from cudaMalloc, or that "
                          "an earlier call of solve freed.");
    if (region->kind == REGION_FREED)
        return fail_fault(fault, FAULT_RUNTIME_CALL, "cudaFree was given %s twice.", region->name);

    region->kind = REGION_FREED;
    heap->in_use -= region->size;
    return true;
}
