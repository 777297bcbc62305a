#include "runner/emulator/explain/origins.h"

#include "base/memory.h"
#include "runner/emulator/explain/faults.h"
#include "runner/emulator/explain/overflow.h"

#define RECENT_ORIGINS 16

uint16_t origins_add(struct origins *origins, struct origin origin)
{
    if (origins->count == ORIGIN_LIMIT)
        return 0;
    if (!origins->list)
        origins->list = xcalloc(ORIGIN_LIMIT + 1, sizeof *origins->list);

    origins->list[++origins->count] = origin;
    return origins->count;
}

uint16_t origins_share(struct origins *origins, struct origin origin)
{
    for (uint32_t i = origins->count; i > 0 && origins->count - i < RECENT_ORIGINS; i--) {
        if (origins->list[i].kind == origin.kind && origins->list[i].line == origin.line &&
            origins->list[i].is_of_indices == origin.is_of_indices)
            return i;
    }
    return origins_add(origins, origin);
}

/* Right code leaves padding in scratch memory, and branches in lanes whose results nobody takes.
 * NOTE_KIND_COUNT if the use is of no interest. */
static enum note_kind kind_of_note(const struct origin *origin, enum use_kind use)
{
    if (origin->kind == ORIGIN_OVERFLOW)
        return origin->is_of_indices && (use == USE_ADDRESS || use == USE_CONDITION)
                   ? NOTE_OVERFLOW
                   : NOTE_KIND_COUNT;

    bool is_certain =
        use < USE_CONDITION || (use == USE_CONDITION && origin->kind == ORIGIN_OVERRUN);
    if (origin->kind == ORIGIN_ABSENT_LANE)
        return is_certain ? NOTE_ABSENT_LANE : NOTE_POSSIBLY_ABSENT_LANE;
    return is_certain ? NOTE_UNINITIALIZED : NOTE_POSSIBLY_UNINITIALIZED;
}

static void describe(struct text *text, const struct launch *launch, const struct origin *origin,
                     const struct use *use)
{
    switch (origin->kind) {
    case ORIGIN_LOCAL:
        text_add(text, "reads an element of a local array that it has not set");
        break;
    case ORIGIN_REGISTER:
        text_format(text, "uses a %s that was never set",
                    use->kind == USE_PRODUCT ? "fragment" : "variable");
        break;
    case ORIGIN_ABSENT_LANE:
        text_add(text, "gets a value that a shuffle took from a lane that has exited or takes no "
                       "part, which is undefined");
        break;
    case ORIGIN_OVERFLOW:
        overflow_describe(text, origin);
        break;
    default:
        text_add(text, use->name ? "reads " : "atomically updates ");
        memory_describe(text, launch, origin->address, origin->size, origin->array);
        text_add(text, origin->kind == ORIGIN_OVERRUN ? ", which is outside that array"
                                                      : ", which nothing has written yet");
    }
}

static const char *advice_on_memory(const struct launch *launch, uint64_t address)
{
    if (space_of_address(address) == SPACE_SHARED)
        return "Shared memory starts with whatever was there before: write each element that is "
               "read, those past the end of the data too, and call __syncthreads() before other "
               "threads read it.";
    if (region_find(launch->memory, address, 1)->kind == REGION_SCRATCH)
        return "cudaMalloc does not clear memory: set it first, with cudaMemset or a kernel, or "
               "read only the part that was written.";
    return "An output does not start at zero: set it first, with cudaMemset or a kernel, or sum in "
           "a local variable and store the result.";
}

static const char *advice_on(const struct launch *launch, const struct origin *origin,
                             const struct use *use)
{
    switch (origin->kind) {
    case ORIGIN_OVERRUN:
        return "Check the index against the size of this __shared__ array, and the array against "
               "the size of the block.";
    case ORIGIN_LOCAL:
        return "A local array starts with whatever was there before: clear it where it is "
               "declared, as in float sums[8] = {0}.";
    case ORIGIN_REGISTER:
        return use->kind == USE_PRODUCT
                   ? "A fragment starts with whatever its registers held: clear an accumulator "
                     "with fill_fragment first."
                   : "A variable or local array starts with whatever its registers held: give it a "
                     "value where it is declared, as in float sum = 0.";
    case ORIGIN_ABSENT_LANE:
        return "Keep all 32 lanes in the shuffle, and give those without data a neutral value.";
    case ORIGIN_OVERFLOW:
        return OVERFLOW_ADVICE;
    default:
        return advice_on_memory(launch, origin->address);
    }
}

void origins_warn(struct block *block, const struct origin *origin, const struct use *use)
{
    enum note_kind kind = kind_of_note(origin, use->kind);
    uint32_t line = origin->line ? origin->line : use->line;
    bool is_shared = origin->kind >= ORIGIN_LOCAL && origin->kind <= ORIGIN_ABSENT_LANE;

    if (kind == NOTE_KIND_COUNT || !warnings_have_room(&block->warnings, kind, line))
        return;

    AUTO_TEXT struct text text = {0};
    describe(&text, block->launch, origin, use);
    if (use->name)
        text_format(&text, ", and the value goes into %s", use->name);
    if (use->name && use->line != 0 && use->line != line)
        text_format(&text, " on line %u", use->line);
    text_format(&text, ". %s", advice_on(block->launch, origin, use));

    report_warning(block, is_shared ? use->thread : origin->thread, (struct note){kind, line},
                   text_string(&text));
}
