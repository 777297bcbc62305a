/* What the timing model knows of a card. tools/calibrate measures all of it. */
#pragma once

#include "runner/core/occupancy.h"

#define SECTOR_BYTES 32
#define LINE_BYTES 128
#define MEMORY_ACCESS_BYTES 64 /* the least that L2 fetches */
#define CONSTANT_CACHE_BYTES 2048
#define L2_BANK_BYTES 256
#define CHASE_STEPS 4
#define USUAL_WARPS 8     /* of the blocks with which latencies are measured */
#define CARD_SCHEDULERS 4 /* in a multiprocessor */
#define CONFLICT_CYCLES 2 /* that a warp waits for each extra pass through shared memory */

/* Instructions that cost alike. */
enum instruction_class {
    CLASS_FLOAT,
    CLASS_INTEGER,
    CLASS_DOUBLE,
    CLASS_SPECIAL, /* an estimate of a root, an exponential or the like */
    CLASS_CONVERT,
    CLASS_DIVIDE,
    CLASS_DIVIDE_DOUBLES,
    CLASS_DIVIDE_INTEGERS,
    CLASS_SHUFFLE,
    CLASS_TENSOR, /* a product of halves, 16 by 8 by 16 */
    CLASS_SHARED,
    CLASS_GLOBAL, /* that hits the L1 cache */
    CLASS_BARRIER,
    CLASS_BRANCH,
    CLASS_SHARED_REAL_ATOMIC, /* a loop of swaps, when the lanes go to separate banks */
    CLASS_COUNT,
};

/* In cycles. */
struct class_timing {
    double interval; /* between two of them on one scheduler */
    double latency;  /* until the result can be used */
};

struct card_model {
    const char *name;
    uint32_t multiprocessors;
    struct multiprocessor_limits limits;
    uint32_t l2_bytes;
    uint32_t memory_clock_khz;
    uint32_t memory_bus_bits;
    double clock_mhz;

    /* Fixed costs, in microseconds. */
    double call_us; /* of a call that does anything at all */
    double launch_us;
    double set_us;
    double copy_us;
    double upload_us;
    double read_back_us;
    double block_start_us; /* the card starts one block at a time */

    /* Rates of the whole card, in a microsecond. */
    double memory_read_bytes;
    double memory_write_bytes;
    double memory_copy_bytes; /* read and written, in equal parts */
    double upload_bytes;
    double read_back_bytes;
    double l2_read_sectors;
    double l2_write_sectors;
    double l2_read_requests; /* each for sectors of one line */
    double l2_write_requests;
    double partial_writes; /* of sectors that are not in L2 */
    double atomic_sectors;
    double atomic_turns;      /* on one real number, each of which needs the result of the last */
    double atomic_bank_turns; /* on the sectors of one bank of L2 */

    double l2_kept_bytes; /* of data that is used again and again */
    double l1_kept_bytes;

    /* Of one multiprocessor, in cycles. */
    double sector_cycles; /* to read one from L2 */
    double write_sector_cycles;
    double wide_shared_cycles; /* for 16 bytes a thread, if pairs of threads read the same */
    double shared_atomic_cycles;
    double contended_real_cycles; /* for each lane, when all add to one real in shared memory */
    double early_store_cycles;    /* for a store to where a load has not yet come back from */
    double straggler_cycles; /* by which a block of twice the warps waits longer for its last */
    double block_turnover_cycles; /* from a block's end to the start of the next in its place */

    /* These two, like that of CLASS_GLOBAL, include CHASE_STEPS steps of arithmetic. */
    double l2_latency;
    double memory_latency;
    struct class_timing timings[CLASS_COUNT];
};

/* The card that the emulator claims to be, and that scores are modelled for. */
extern const struct card_model modelled_card;

static inline double card_flops_per_us(const struct card_model *card)
{
    return 2 * 32 * CARD_SCHEDULERS * card->multiprocessors * card->clock_mhz /
           card->timings[CLASS_FLOAT].interval;
}
