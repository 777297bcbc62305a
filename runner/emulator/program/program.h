/* A kernel and the functions it can call, decoded. Nothing here changes while a kernel runs. */
#pragma once

#include "runner/core/kernel.h"
#include "runner/emulator/ptx/limits.h"
#include "runner/emulator/ptx/module.h"
#include "runner/model/work.h"

#define WARP_SIZE 32
#define ALL_LANES 0xffffffffU
#define WARPS_PER_BLOCK 32
#define BARRIER_COUNT 16
#define PTXAS_UNROLLING 4

/* One 32-bit register of a whole warp. A 64-bit register is two rows, the low halves first. A
 * narrower one leaves its high bits unspecified. A predicate is a mask of lanes in lanes[0]. */
struct row {
    uint32_t lanes[WARP_SIZE];
};

enum bank {
    BANK_REGISTERS, /* of the function's frame */
    BANK_CONSTANTS, /* of the program: each literal, repeated for every lane */
};

struct operand {
    uint32_t row; /* until registers are allocated, the number of a virtual register */
    uint8_t bank;
    uint8_t type; /* as which the instruction reads or writes it */
    bool is_wide; /* has two rows; it may be wider than its type */
    bool negated;
};

/* What an instruction does. decode/opcodes.c lists the spellings and operands of each. */
enum operation {
    /* Control: these end a basic block. */
    OP_BRANCH,
    OP_RETURN,
    OP_EXIT,
    OP_TRAP,
    OP_UNSUPPORTED,

    /* These may make a lane wait. */
    OP_CALL,
    OP_BARRIER,
    OP_BARRIER_ARRIVE,
    OP_BARRIER_COUNT,
    OP_BARRIER_AND,
    OP_BARRIER_OR,
    OP_WARP_SYNC,
    OP_SHUFFLE_UP,
    OP_SHUFFLE_DOWN,
    OP_SHUFFLE_BUTTERFLY,
    OP_SHUFFLE_INDEX,
    OP_VOTE_ALL,
    OP_VOTE_ANY,
    OP_VOTE_UNIFORM,
    OP_VOTE_BALLOT,
    OP_MATCH_ANY,
    OP_MATCH_ALL,
    OP_LOAD_MATRIX,
    OP_MOVE_MATRIX,
    OP_MMA,
    OP_WMMA_LOAD_A,
    OP_WMMA_LOAD_B,
    OP_WMMA_LOAD_C,
    OP_WMMA_STORE,
    OP_WMMA,

    /* Memory and the machine's state. */
    OP_LOAD,
    OP_STORE,
    OP_COPY_ASYNC,
    OP_COPY_COMMIT,
    OP_COPY_WAIT,
    OP_COPY_WAIT_ALL,
    OP_COPY_ARRIVE,
    OP_COPY_ARRIVE_COUNTED,
    OP_MBARRIER_INIT,
    OP_MBARRIER_ARRIVE,
    OP_MBARRIER_DROP,
    OP_MBARRIER_TEST,
    OP_MBARRIER_TEST_PARITY,
    OP_ADDRESS,
    OP_IS_SPACE,
    OP_SPECIAL,
    OP_ACTIVE_MASK,
    OP_SLEEP,
    OP_ALLOCATE,
    OP_FENCE,
    OP_NOTHING,

    /* Arithmetic. Atomics and redux name their operation with these too. */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_MULTIPLY_HIGH,
    OP_MULTIPLY_WIDE,
    OP_MULTIPLY_24,
    OP_MULTIPLY_24_HIGH,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_ABSOLUTE,
    OP_NEGATE,
    OP_MINIMUM,
    OP_MAXIMUM,
    OP_DIFFERENCE,
    OP_VIDEO_2,
    OP_VIDEO_4,
    OP_DOT_4,
    OP_DOT_2_LOW,
    OP_DOT_2_HIGH,
    OP_INCREMENT,
    OP_DECREMENT,
    OP_EXCHANGE,
    OP_COMPARE_AND_SWAP,
    OP_FUSED_MULTIPLY_ADD,
    OP_RECIPROCAL,
    OP_SQUARE_ROOT,
    OP_RECIPROCAL_ROOT,
    OP_SINE,
    OP_COSINE,
    OP_LOG2,
    OP_EXP2,
    OP_TANH,
    OP_COPY_SIGN,

    /* Bits. */
    OP_MOVE,
    OP_PACK,
    OP_UNPACK,
    OP_SELECT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_NOT,
    OP_LOGICAL_NOT,
    OP_LOOK_UP,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_FUNNEL_LEFT,
    OP_FUNNEL_RIGHT,
    OP_POPULATION,
    OP_LEADING_ZEROS,
    OP_FIND_BIT,
    OP_FIND_SHIFT,
    OP_FIND_NTH,
    OP_REVERSE,
    OP_EXTRACT,
    OP_INSERT,
    OP_MASK,
    OP_EXTEND,
    OP_PERMUTE,

    /* Comparison and conversion. */
    OP_COMPARE,
    OP_COMPARE_AND,
    OP_COMPARE_OR,
    OP_COMPARE_XOR,
    OP_SELECT_BY_SIGN,
    OP_TEST_FINITE,
    OP_TEST_INFINITE,
    OP_TEST_NUMBER,
    OP_TEST_NAN,
    OP_TEST_NORMAL,
    OP_TEST_SUBNORMAL,
    OP_CONVERT,
    OP_CONVERT_PACK,
};

/* Which code carries an instruction out. */
enum family {
    FAMILY_CONTROL,
    FAMILY_BARRIER,
    FAMILY_COLLECTIVE,
    FAMILY_MATRIX,
    FAMILY_MEMORY,
    FAMILY_ATOMIC,
    FAMILY_STATE,
    FAMILY_INTEGER,
    FAMILY_CARRY,
    FAMILY_BITS,
    FAMILY_REAL,
    FAMILY_COMPARE,
    FAMILY_CONVERT,
};

enum flag {
    FLAG_FTZ = 1 << 0,
    FLAG_SATURATE = 1 << 1,
    FLAG_APPROXIMATE = 1 << 2,
    FLAG_RELU = 1 << 3,
    FLAG_NAN = 1 << 4,
    FLAG_CLAMP = 1 << 5,
    FLAG_INTEGRAL = 1 << 6, /* rounds to a whole number */
    FLAG_FINITE = 1 << 7,
    FLAG_TRANSPOSE = 1 << 8,
    FLAG_POLLS = 1 << 9,           /* may signal another thread, or wait for one */
    FLAG_FRAME_RELATIVE = 1 << 10, /* the offset counts from the frame's local memory */
    FLAG_TAKEN_LEAVES = 1 << 11,   /* lanes that take this branch exit with no further choice */
    FLAG_UNTAKEN_LEAVES = 1 << 12, /* likewise those that do not take it */
};

/* What an access, a fence or a barrier means to other threads. */
enum semantics {
    SEMANTICS_VOLATILE = 1 << 0, /* or it goes past the L1 cache in another way */
    SEMANTICS_ATOMIC = 1 << 1,   /* a load or store that is relaxed, or more */
    SEMANTICS_ACQUIRE = 1 << 2,
    SEMANTICS_RELEASE = 1 << 3,
    SEMANTICS_BLOCK_SCOPE = 1 << 4,
    SEMANTICS_ALIGNED = 1 << 5,   /* a barrier that all threads must reach at one instruction */
    SEMANTICS_READ_ONLY = 1 << 6, /* a load of what no thread writes */
};

/* What becomes of the value that a load or an atomic gives. */
enum fate {
    FATE_USED = 1 << 0,
    FATE_COMPARED = 1 << 1,  /* it decides a branch, or whether a swap succeeds */
    FATE_TESTED = 1 << 2,    /* it does so as a flag would: as an integer, or against a constant */
    FATE_REWRITTEN = 1 << 3, /* of a load and a store to one address, as in x += y */
};

enum rounding {
    ROUND_NEAREST,
    ROUND_ZERO,
    ROUND_DOWN,
    ROUND_UP,
    ROUND_AWAY, /* to nearest, with ties away from zero */
};

/* A comparison is the set of outcomes for which it holds. */
enum outcome {
    OUTCOME_LESS = 1,
    OUTCOME_EQUAL = 2,
    OUTCOME_GREATER = 4,
    OUTCOME_UNORDERED = 8,
};

enum special {
    SPECIAL_THREAD, /* the first four have an x, a y and a z */
    SPECIAL_BLOCK_SIZE = SPECIAL_THREAD + 3,
    SPECIAL_BLOCK = SPECIAL_BLOCK_SIZE + 3,
    SPECIAL_GRID_SIZE = SPECIAL_BLOCK + 3,
    SPECIAL_LANE = SPECIAL_GRID_SIZE + 3,
    SPECIAL_LANES_EQUAL,
    SPECIAL_LANES_BELOW,
    SPECIAL_LANES_UP_TO,
    SPECIAL_LANES_ABOVE,
    SPECIAL_LANES_FROM,
    SPECIAL_WARP,
    SPECIAL_WARP_COUNT,
    SPECIAL_MULTIPROCESSOR,
    SPECIAL_MULTIPROCESSOR_COUNT,
    SPECIAL_CLOCK,
    SPECIAL_NANOSECONDS,
    SPECIAL_DYNAMIC_SHARED,
    SPECIAL_TOTAL_SHARED,
    SPECIAL_ZERO,
};

/* Running totals along a function, so that a stretch of it costs the difference of two. */
struct cost {
    uint32_t steps;   /* of the emulator's budget */
    uint32_t issue;   /* cycles for which one of a multiprocessor's schedulers is busy */
    uint32_t latency; /* cycles that the warp would take if it were alone */
};

/* A parameter or result of a device function, in a frame's local memory. */
struct slot {
    uint32_t offset;
    uint32_t size;
};

struct call_slots {
    struct slot result; /* of size 0 if there is none */
    struct slot *parameters;
    uint32_t parameter_count;
};

struct matrix_shape {
    uint8_t m;
    uint8_t n;
    uint16_t k;
    bool column_major[2]; /* for each .row or .col in turn */
    uint8_t types[4];     /* of D, A, B and C */
    uint8_t registers[4];
};

/* Which parts of its registers a video instruction uses. */
struct video_parts {
    uint16_t selectors[2]; /* for each source, a nibble for each part: which of a's and b's it is */
    uint8_t types[3];      /* of d, a and b */
    uint8_t mask;          /* of the result's parts */
    bool accumulates;
};

struct warp;
struct instruction;

/* Carries an instruction out for some lanes of a warp, at least one. False on a fault. */
typedef bool instruction_handler(struct warp *warp, const struct instruction *instruction,
                                 uint32_t lanes);

struct instruction {
    instruction_handler *run; /* NULL if the warp's scheduler must act */
    struct operand *operands; /* the destinations, then the sources */
    struct operand guard;     /* of TYPE_NONE if there is none */
    uint64_t offset;          /* added to the first address among the sources */
    struct cost before;
    uint32_t target; /* the index of a branch's instruction, or an enum special */
    uint32_t line;   /* of the user's file; 0 if unknown */
    uint32_t site;   /* its number among all of the program's instructions */
    uint16_t array;  /* one more than the index of the shared variable that it indexes, or 0 */
    uint16_t flags;
    uint8_t operation;
    uint8_t family;
    uint8_t type;
    uint8_t source_type; /* the second type, of cvt and the like */
    uint8_t space;
    uint8_t rounding;
    uint8_t comparison;
    uint8_t mode; /* which kind of prmt, mma or video instruction: see operations.h */
    uint8_t destination_count;
    uint8_t source_count;
    uint8_t semantics;
    uint8_t fate;
    bool is_on_data;   /* a source may depend on what memory held */
    uint8_t view_slot; /* where a block remembers the region that it last used */
    uint8_t part;      /* as in runner/model/work.h */
    uint8_t round;     /* loads that a warp waits for together share it; 0 for all else */
    bool opens_round;
    uint8_t merged_words; /* of a load from shared memory and its neighbours, up to 4 */
    bool ends_stretch;    /* ptxas moves no instruction past it */
    bool is_on_one_word;  /* an atomic for which every thread has the same address */
    bool is_early_store;  /* it goes where a load that nothing has waited for went */
    bool is_unrolled;     /* it lies in a loop of which ptxas makes PTXAS_UNROLLING trips one */
    uint16_t loop;        /* of the kernel; the innermost that it lies in */
    const char *text;     /* where the statement starts in the module */
    union {
        struct call_slots call; /* the caller's slots */
        struct matrix_shape matrix;
        struct video_parts video;
        uint64_t source_offset; /* added to cp.async's second address */
    };
};

struct function {
    const struct module_function *source;
    struct instruction *instructions; /* and one more, which only holds the total cost */
    uint32_t instruction_count;
    struct call_slots signature;
    uint32_t local_bytes;
    uint32_t row_count;
    uint32_t unset_rows; /* the first rows may be read before they are written */
};

/* Loop 0 is the whole kernel. */
struct loop_range {
    uint32_t first; /* indexes of instructions */
    uint32_t last;
    uint16_t parent;
    uint8_t depth;
    uint8_t part;
};

struct shared_variable {
    struct token name;
    uint32_t offset;
    uint32_t size;
};

struct program {
    const struct module *module;
    struct function **functions; /* by the module's index; NULL if the kernel cannot reach it */
    const struct function *kernel;
    uint32_t site_count;
    struct loop_range *loops;
    uint16_t loop_count;
    uint8_t part_count;
    uint8_t part_parents[PART_LIMIT];
    uint8_t callee_part; /* of all other functions; 0 if it calls none */
    struct row *constants;
    struct shared_variable *shared_variables; /* the static ones, in order of offset */
    uint32_t shared_variable_count;
    struct slot group_scratch; /* of cooperative groups, which count on it to start as zero */
    uint32_t dynamic_shared_offset;
    bool uses_dynamic_shared;
    bool polls_global;    /* so a block may be waiting for an earlier one */
    uint32_t folded_line; /* has the NaN that nvcc makes of a variable that was never set; or 0 */
    struct kernel_info info;
};

static inline const struct operand *instruction_sources(const struct instruction *instruction)
{
    return instruction->operands + instruction->destination_count;
}

static inline bool instruction_ends_block(const struct instruction *instruction)
{
    return instruction->operation <= OP_UNSUPPORTED;
}

static inline bool instruction_is_shuffle(const struct instruction *instruction)
{
    return instruction->operation >= OP_SHUFFLE_UP && instruction->operation <= OP_SHUFFLE_INDEX;
}
