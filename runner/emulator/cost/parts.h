/* Finds a kernel's loops, and divides its code into the parts of runner/model/work.h. */
#pragma once

#include "runner/emulator/program/program.h"

#define LOOP_DEPTH_LIMIT 16

/* Sets the program's loops and parts, and those of each instruction. */
void parts_divide(struct program *program);
