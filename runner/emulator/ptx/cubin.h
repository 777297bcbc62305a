/* What ptxas made of a kernel, from the ELF file that it wrote. */
#pragma once

#include "base/text.h"

#include <stdint.h>

/* The registers of each thread, with those of the functions that it calls. 0 if the file, which may
 * be anything, does not say. */
uint32_t cubin_registers(const struct text *cubin, const char *kernel);

/* The local memory of each thread in the kernel itself: its arrays, and what ptxas spilled. */
uint32_t cubin_frame_bytes(const struct text *cubin, const char *kernel);
