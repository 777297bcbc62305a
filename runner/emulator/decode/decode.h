/* Turns a kernel of a module, and all that it can call, into a program. */
#pragma once

#include "runner/emulator/decode/dispatch.h"
#include "runner/emulator/program/program.h"

/* `room` bounds the memory and time that all of a module's programs take together. It starts at
 * PROGRAM_ROOM, counts in instructions, and is used up. On failure the program must still be freed.
 */
#define PROGRAM_ROOM 2000000
bool program_decode(struct program *program, const struct module *module,
                    const struct module_function *kernel, enum emulator_dispatch dispatch,
                    size_t *room, struct fault *fault);
void program_free(struct program *program);
