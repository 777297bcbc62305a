/* Works out which __shared__ array each access indexes, so that an overrun into the next array can
 * be told from a use of that array. */
#pragma once

#include "runner/emulator/program/program.h"

/* Sets `array` in each access whose address can only be one static array's plus a number. The
 * function's registers are still virtual, and `constants` holds the program's literals. */
void arrays_trace(struct function *function, uint32_t register_count, const struct program *program,
                  const uint64_t *constants);

/* Whether `size` bytes at this offset in shared memory lie outside the instruction's array. */
static inline bool array_is_overrun(const struct program *program,
                                    const struct instruction *instruction, uint32_t offset,
                                    uint32_t size)
{
    if (instruction->array == 0)
        return false;

    const struct shared_variable *array = &program->shared_variables[instruction->array - 1];
    return offset < array->offset || offset + size > array->offset + array->size;
}
