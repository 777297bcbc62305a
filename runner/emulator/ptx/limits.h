/* What the emulated device gives a module. */
#pragma once

/* The emulator runs what an sm_80 runs, and claims the size of the modelled card. */
#define EMULATOR_SHARED_PER_BLOCK (163 * 1024)

/* The module's own __device__ and __constant__ variables lie from here on. Arguments and
 * cudaMalloc's memory lie below it, from 0x300000000000. */
#define EMULATOR_SYMBOL_BASE 0x308000000000ULL
