#include "runner/emulator/explain/faults.h"

#include "base/memory.h"
#include "runner/emulator/explain/marks.h"
#include "runner/emulator/explain/overflow.h"
#include "runner/emulator/ptx/demangle.h"

#include <inttypes.h>

/* Small offsets from a null pointer are its members and elements. */
#define NULL_PAGE_BYTES (1 << 20)

/* How far before even a small array a subtraction may plausibly reach. */
#define HALO_BYTES 4096

/* The widest element that one access moves. */
#define ELEMENT_BYTES_LIMIT 16

/* An array as the user thinks of it. */
struct array {
    const char *name;
    uint64_t size;
    uint32_t element_size; /* 0 if unknown */
    uint32_t dimensions;   /* 0 for a flat index, as one that is out of bounds must have */
    const uint64_t *shape;
};

static const char *verb(struct access access)
{
    return access.writes ? "writes" : "reads";
}

static int64_t floor_divide(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static void name_element(struct text *text, struct array array, int64_t index)
{
    text_add(text, array.name);
    for (uint32_t axis = 1; axis < array.dimensions; axis++) {
        int64_t stride = 1;

        for (uint32_t inner = axis; inner < array.dimensions; inner++)
            stride *= (int64_t)array.shape[inner];
        text_format(text, "[%" PRId64 "]", index / stride);
        index %= stride;
    }
    text_format(text, "[%" PRId64 "]", index);
}

/* "C[2][0]", "output[1024] to output[1027]" or "4 bytes at offset 64 of tile". */
static void describe_place(struct text *text, struct array array, int64_t offset, uint32_t size)
{
    if (array.element_size == 0 || offset % array.element_size != 0) {
        text_format(text, "%u byte%s at offset %" PRId64 " of %s", size, size == 1 ? "" : "s",
                    offset, array.name);
        return;
    }

    int64_t first = floor_divide(offset, array.element_size);
    int64_t last = floor_divide(offset + size - 1, array.element_size);
    name_element(text, array, first);
    if (last > first) {
        text_add(text, " to ");
        name_element(text, array, last);
    }
}

static void describe_overrun(struct text *text, struct array array, int64_t offset, uint32_t size)
{
    uint64_t count = array.element_size ? array.size / array.element_size : array.size;

    describe_place(text, array, offset, size);
    text_format(text, "; %s has %" PRIu64 " %s%s.", array.name, count,
                array.element_size ? "element" : "byte", count == 1 ? "" : "s");
}

static enum fault_kind explain_misaligned(struct text *text, struct array array, int64_t offset,
                                          uint32_t size)
{
    describe_place(text, array, offset, size);
    text_format(text,
                " as one %u-byte value, but the address is not a multiple of %u. Cast a pointer to "
                "a wider type, such as float4, only where it is aligned for that type.",
                size, size);
    return FAULT_MISALIGNED;
}

static enum fault_kind explain_wild(struct text *text, uint64_t address)
{
    if (address < NULL_PAGE_BYTES)
        text_add(text, "through a null pointer. Check that the pointer was set, and that its "
                       "cudaMalloc succeeded.");
    else
        text_format(text,
                    "address 0x%" PRIx64 ", which is not device memory. A kernel cannot use a "
                    "pointer to host memory: allocate with cudaMalloc and copy. If the pointer is "
                    "to device memory, check the index.",
                    address);
    return FAULT_OUT_OF_BOUNDS;
}

/* Whether no block lies beyond this one, along some axis of the grid. */
static bool is_at_edge(const struct block *block)
{
    const uint32_t *grid = block->launch->shape.grid;

    for (int axis = 0; axis < 3; axis++) {
        if (block->index[axis] + 1 == grid[axis] && grid[axis] > 1)
            return true;
    }
    return block->launch->block_count == 1;
}

static const char *advice_on_overrun(const struct block *block, int64_t offset, uint64_t size)
{
    if (offset < 0 && (uint64_t)-offset <= size + HALO_BYTES)
        return " Check the index for a subtraction that goes below zero.";
    if (offset >= 0 && is_at_edge(block))
        return " Check the index against the size before using it: the last block usually has more "
               "threads than there is work.";
    return " Check how the index is worked out.";
}

/* An unsigned index that went below zero lands 2^32 elements beyond a place just before its array.
 * Other arrays may lie nearer to that, and are not the ones to name. */
static bool explain_wrap(struct text *text, const struct region_table *memory, uint64_t address,
                         uint32_t size)
{
    for (uint64_t scale = 1; scale <= ELEMENT_BYTES_LIMIT; scale *= 2) {
        uint64_t meant = address - (scale << 32);
        const struct region *region = region_after(memory, meant);

        if (!region || region->address - meant > region->size + HALO_BYTES)
            continue;

        describe_overrun(text, (struct array){region->name, region->size, region->element_size},
                         (int64_t)(address - region->address), size);
        text_format(text,
                    " The index is what %" PRId64 " wraps around to in unsigned arithmetic, and "
                    "threadIdx and blockIdx are unsigned too. Test before subtracting, as in "
                    "if (i > 0).",
                    floor_divide((int64_t)(meant - region->address), (int64_t)scale));
        return true;
    }
    return false;
}

static enum fault_kind explain_global(struct text *text, const struct block *block,
                                      uint64_t address, struct access access)
{
    const struct region *region = region_nearest(block->launch->memory, address);
    bool is_far = !region || address > region->address + region->size + GIB;

    if (is_far && explain_wrap(text, block->launch->memory, address, access.size))
        return FAULT_OUT_OF_BOUNDS;
    if (!region)
        return explain_wild(text, address);

    struct array array = {region->name, region->size, region->element_size};
    int64_t offset = (int64_t)(address - region->address);
    if (region->kind == REGION_FREED) {
        describe_place(text, array, offset, access.size);
        text_add(text, ", which cudaFree has already freed. Free memory only after the last kernel "
                       "that uses it.");
        return FAULT_OUT_OF_BOUNDS;
    }

    if (offset < 0 || (uint64_t)offset + access.size > region->size) {
        describe_overrun(text, array, offset, access.size);
        text_add(text, advice_on_overrun(block, offset, region->size));
        return FAULT_OUT_OF_BOUNDS;
    }
    if (address % access.size != 0)
        return explain_misaligned(text, array, offset, access.size);

    describe_place(text, array, offset, access.size);
    text_format(text,
                ", but %s is a const input and must not change. Write to an output, or to memory "
                "from cudaMalloc.",
                array.name);
    return FAULT_CONST_CHANGED;
}

/* The shared array that an offset lies in, or was most likely meant for. */
struct shared_place {
    struct plain_name name;
    uint64_t size;
    int64_t offset; /* from its start */
    bool is_dynamic;
};

static struct shared_place find_shared(const struct launch *launch, int64_t offset, uint16_t array)
{
    const struct program *program = launch->program;
    bool is_dynamic = program->shared_variable_count == 0 ||
                      (program->uses_dynamic_shared && offset >= program->dynamic_shared_offset);

    if (array == 0 && is_dynamic)
        return (struct shared_place){{"the dynamic shared memory"},
                                     launch->shape.dynamic_shared_bytes,
                                     offset - program->dynamic_shared_offset,
                                     true};

    const struct shared_variable *variable = program->shared_variables;
    const struct shared_variable *last = variable + program->shared_variable_count - 1;
    while (variable < last && variable[1].offset <= offset)
        variable++;
    if (array != 0)
        variable = &program->shared_variables[array - 1];
    return (struct shared_place){demangle(variable->name), variable->size,
                                 offset - variable->offset, false};
}

void memory_describe(struct text *text, const struct launch *launch, uint64_t address,
                     uint32_t size, uint16_t array)
{
    if (space_of_address(address) == SPACE_SHARED) {
        struct shared_place place = find_shared(launch, (uint32_t)address, array);

        describe_place(text, (struct array){place.name.text, place.size}, place.offset, size);
        return;
    }

    const struct region *region = region_find(launch->memory, address, 1);
    struct array whole = {region->name, region->size, region->element_size, region->dimensions,
                          region->shape};
    describe_place(text, whole, (int64_t)(address - region->address), size);
}

static enum fault_kind explain_shared(struct text *text, const struct launch *launch,
                                      int64_t offset, uint32_t size, uint16_t indexed)
{
    struct shared_place place = find_shared(launch, offset, indexed);
    struct array array = {place.name.text, place.size};
    bool is_inside = place.offset >= 0 && (uint64_t)place.offset + size <= place.size;

    if (is_inside)
        return explain_misaligned(text, array, place.offset, size);

    describe_overrun(text, array, place.offset, size);
    text_add(text, place.is_dynamic
                       ? " The launch's third argument, as in <<<grid, block, bytes>>>, "
                         "gives its size in bytes, not in elements."
                       : " Check the index against the size of this __shared__ array, and "
                         "the array against the size of the block.");
    return FAULT_OUT_OF_BOUNDS;
}

static enum fault_kind explain_private(struct text *text, const struct view *view, int64_t offset,
                                       struct access access)
{
    struct array array = {view->space == SPACE_LOCAL ? "its local memory" : "the parameter space",
                          view->size};

    if (offset < 0 || offset + access.size > view->size) {
        describe_overrun(text, array, offset, access.size);
        text_add(text, view->space == SPACE_LOCAL
                           ? " Check the index into the array that the function declares."
                           : " Check the index into the array that the kernel takes by value.");
        return FAULT_OUT_OF_BOUNDS;
    }
    if (offset % access.size != 0)
        return explain_misaligned(text, array, offset, access.size);

    text_add(text, "to a kernel parameter, which is read-only. Change a copy of it.");
    return FAULT_OUT_OF_BOUNDS;
}

/* In a block that follows overflows, one that went into the address is all the cause there is. */
static bool report_overflow(struct warp *warp, const struct instruction *instruction, unsigned lane,
                            struct access access)
{
    uint16_t number = marks_origin(warp, instruction_sources(instruction), lane);
    const struct origin *origin = number ? &warp->block->origins.list[number] : NULL;
    uint32_t line = warp_line(warp, instruction);
    AUTO_TEXT struct text text = {0};

    if (!origin || origin->kind != ORIGIN_OVERFLOW)
        return false;

    overflow_describe(&text, origin);
    text_format(&text, ", and with the index that comes of it %s out of bounds", verb(access));
    if (line != origin->line)
        text_format(&text, " on line %u", line);

    report(warp, instruction, origin->thread % WARP_SIZE, FAULT_OUT_OF_BOUNDS, "%s. %s",
           text_string(&text), OVERFLOW_ADVICE);
    warp->block->fault->line = origin->line ? origin->line : line;
    warp->block->has_found_overflow = true;
    return true;
}

bool memory_report(struct warp *warp, const struct instruction *instruction, unsigned lane,
                   uint64_t address, struct access access)
{
    const struct launch *launch = warp->block->launch;
    enum space space = access.space;
    AUTO_TEXT struct text text = {0};
    enum fault_kind kind;

    if (report_overflow(warp, instruction, lane, access))
        return false;

    /* A negative index takes a generic address to just below its window. */
    if (space == SPACE_GENERIC)
        space = space_of_address(address + WINDOW_SIZE / 2);

    struct view view = memory_view(warp, instruction, space, address);
    if (space == SPACE_SHARED)
        kind = explain_shared(&text, launch, (int32_t)address, access.size, instruction->array);
    else if (space_is_narrow(space))
        kind = explain_private(&text, &view, (int32_t)address, access);
    else
        kind = explain_global(&text, warp->block, address, access);

    return report(warp, instruction, lane, kind, "%s %s", verb(access), text_string(&text));
}
