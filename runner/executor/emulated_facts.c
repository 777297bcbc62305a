/* The device that the emulator claims to be. */
#include "runner/executor/emulated.h"

#include "base/memory.h"
#include "runner/core/device.h"
#include "runner/emulator/emulator.h"
#include "runner/model/card.h"

#define HEAP_BYTES GIB
#define WARP_SIZE 32

struct device_facts emulated_facts(void)
{
    const struct card_model *card = &modelled_card;

    return (struct device_facts){
        .name = EMULATOR_DEVICE_NAME,
        .memory_bytes = HEAP_BYTES,
        .heap_bytes = HEAP_BYTES,
        .attributes =
            {
                [ATTRIBUTE_THREADS_PER_BLOCK] = 1024,
                [ATTRIBUTE_BLOCK_X] = 1024,
                [ATTRIBUTE_BLOCK_X + 1] = 1024,
                [ATTRIBUTE_BLOCK_X + 2] = 64,
                [ATTRIBUTE_GRID_X] = INT32_MAX,
                [ATTRIBUTE_GRID_X + 1] = 65535,
                [ATTRIBUTE_GRID_X + 2] = 65535,
                [ATTRIBUTE_SHARED_PER_BLOCK] = 48 * 1024,
                [ATTRIBUTE_CONSTANT_MEMORY] = 64 * 1024,
                [ATTRIBUTE_WARP_SIZE] = WARP_SIZE,
                [ATTRIBUTE_REGISTERS_PER_BLOCK] = 65536,
                [ATTRIBUTE_CLOCK_KHZ] = (int32_t)(card->clock_mhz * 1000),
                [ATTRIBUTE_MULTIPROCESSORS] = (int32_t)card->multiprocessors,
                [ATTRIBUTE_MEMORY_CLOCK_KHZ] = (int32_t)card->memory_clock_khz,
                [ATTRIBUTE_MEMORY_BUS_BITS] = (int32_t)card->memory_bus_bits,
                [ATTRIBUTE_L2_BYTES] = (int32_t)card->l2_bytes,
                [ATTRIBUTE_THREADS_PER_MULTIPROCESSOR] = (int32_t)card->limits.threads,
                [ATTRIBUTE_UNIFIED_ADDRESSING] = 1,
                [ATTRIBUTE_MAJOR] = 8,
                [ATTRIBUTE_MINOR] = 0,
                [ATTRIBUTE_SHARED_PER_MULTIPROCESSOR] = (int32_t)card->limits.shared_bytes,
                [ATTRIBUTE_REGISTERS_PER_MULTIPROCESSOR] = (int32_t)card->limits.registers,
                [ATTRIBUTE_SHARED_PER_BLOCK_OPT_IN] = EMULATOR_SHARED_PER_BLOCK,
                [ATTRIBUTE_BLOCKS_PER_MULTIPROCESSOR] = (int32_t)card->limits.blocks,
                [ATTRIBUTE_RESERVED_SHARED] = (int32_t)card->limits.reserved_shared_bytes,
                [ATTRIBUTE_MEMORY_POOLS] = 1,
            },
    };
}
