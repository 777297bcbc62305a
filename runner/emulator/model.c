#include "runner/emulator/model.h"

#include "base/memory.h"
#include "runner/executor/occupancy.h"

#include <math.h>

#define LAUNCH_CYCLES 3000
#define SCHEDULERS 4
#define REGISTER_FILE_WORDS 65536
#define REGISTER_LIMIT 255
#define BLOCK_START_CYCLES 200
#define BLOCKS_STARTED_PER_CYCLE 1
#define SECTORS_PER_CYCLE 2         /* between one multiprocessor and L2 */
#define L2_SECTORS_PER_CYCLE 128    /* for the whole card */
#define MEMORY_BYTES_PER_CYCLE 1100 /* 1,555 GB/s */
#define FLOPS_PER_CYCLE 256         /* of one multiprocessor, in single precision */
#define PCIE_BYTES_PER_CYCLE 17     /* 24 GB/s */
#define PCIE_CYCLES 12000
#define ATOMIC_CYCLES 2 /* between two on one address */

/* Limits never overlap perfectly: each but the tightest adds this fraction of itself. */
#define OVERLAP_DIVISOR 8

struct timing {
    uint32_t issue;   /* cycles for which the scheduler is busy */
    uint32_t latency; /* cycles until the result can be used */
};

static struct timing real_timing(const struct instruction *instruction)
{
    bool is_double = instruction->type == TYPE_F64;
    bool is_estimate = instruction->flags & FLAG_APPROXIMATE;

    if (instruction->operation == OP_ABSOLUTE || instruction->operation == OP_NEGATE)
        return (struct timing){0, 0};
    if (instruction->operation != OP_DIVIDE && instruction->operation < OP_RECIPROCAL)
        return is_double ? (struct timing){4, 8} : (struct timing){1, 4};
    if (is_double)
        return (struct timing){40, 130};
    return is_estimate ? (struct timing){4, 20} : (struct timing){12, 60};
}

static struct timing matrix_timing(const struct instruction *instruction)
{
    const struct matrix_shape *shape = &instruction->matrix;

    if (instruction->operation != OP_MMA && instruction->operation != OP_WMMA)
        return (struct timing){4, 30};

    /* A scheduler's tensor core does 256 multiply-adds of halves in a cycle. */
    uint32_t per_cycle = shape->types[1] == TYPE_F64 ? 16 : 512 / type_bytes(shape->types[1]);
    uint32_t cycles = shape->m * shape->n * shape->k / per_cycle;
    return (struct timing){cycles, cycles + 18};
}

/* The assembler folds these into the operands of other instructions. */
static bool is_free(const struct instruction *instruction)
{
    bool reads_constants = instruction->space == SPACE_PARAM || instruction->space == SPACE_CONST;

    switch (instruction->operation) {
    case OP_MOVE:
    case OP_ADDRESS:
        return true;
    case OP_PACK:
    case OP_UNPACK:
        return type_bits(instruction->type) == 64;
    case OP_LOAD:
        return reads_constants && instruction_sources(instruction)->bank == BANK_CONSTANTS;
    default:
        return false;
    }
}

static struct timing timing_of(const struct instruction *instruction)
{
    uint32_t words = type_bits(instruction->type) == 64 ? 2 : 1;

    if (is_free(instruction))
        return (struct timing){0, 0};

    switch (instruction->family) {
    case FAMILY_REAL:
        return real_timing(instruction);
    case FAMILY_MATRIX:
        return matrix_timing(instruction);
    case FAMILY_MEMORY:
        return (struct timing){1, instruction->space == SPACE_SHARED ? 23 : 33};
    case FAMILY_ATOMIC:
        return (struct timing){1, instruction->space == SPACE_SHARED ? 60 : 250};
    case FAMILY_COLLECTIVE:
        return (struct timing){2, 24};
    case FAMILY_CONTROL:
        return (struct timing){instruction->operation == OP_CALL ? 10 : 2, 8};
    case FAMILY_CONVERT:
        if (type_is_real(instruction->type) != type_is_real(instruction->source_type) ||
            instruction->type == TYPE_F64 || instruction->source_type == TYPE_F64)
            return (struct timing){8, 14};
        return (struct timing){1, 4};
    default:
        if (instruction->operation == OP_DIVIDE || instruction->operation == OP_REMAINDER)
            return (struct timing){20 * words * words, 100 * words};
        return (struct timing){words, 4};
    }
}

static uint64_t larger(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

static uint64_t smaller(uint64_t left, uint64_t right)
{
    return left < right ? left : right;
}

/* When all of the instruction's sources are ready. */
static uint64_t sources_ready(const struct instruction *instruction, const uint64_t *ready)
{
    const struct operand *sources = instruction_sources(instruction);
    uint64_t cycle = 0;

    if (instruction->guard.type && instruction->guard.bank == BANK_REGISTERS)
        cycle = ready[instruction->guard.row];
    for (unsigned i = 0; i < instruction->source_count; i++) {
        if (sources[i].bank == BANK_REGISTERS)
            cycle = larger(cycle, ready[sources[i].row]);
    }
    return cycle;
}

/* Between two points of control, the assembler is taken to schedule perfectly: the stretch lasts as
 * long as its longest chain of dependent instructions, or as it takes to issue, if that is more. */
void model_cost_function(struct function *function, const uint32_t *steps)
{
    AUTO_FREE uint64_t *ready = xcalloc(function->row_count, sizeof *ready);
    struct cost total = {0};
    uint64_t stretch_start = 0;
    uint64_t issued = 0;
    uint64_t finished = 0;

    for (uint32_t i = 0; i < function->instruction_count; i++) {
        struct instruction *instruction = &function->instructions[i];
        struct timing timing = timing_of(instruction);
        uint64_t done = larger(stretch_start, sources_ready(instruction, ready)) + timing.latency;

        for (unsigned j = 0; j < instruction->destination_count; j++)
            ready[instruction->operands[j].row] = done;

        issued += timing.issue;
        finished = larger(finished, issued);
        if (instruction->destination_count > 0 || instruction->family == FAMILY_CONTROL)
            finished = larger(finished, done);
        if (instruction->family == FAMILY_CONTROL || instruction->family == FAMILY_BARRIER)
            stretch_start = issued = finished;

        instruction->before = total;
        total.steps += steps[i];
        total.issue += timing.issue;
        total.latency = finished;
    }
    function->instructions[function->instruction_count].before = total;
}

void model_add_block(struct model *model, uint64_t number, const struct usage *usage)
{
    typeof(&model->multiprocessors[0]) multiprocessor =
        &model->multiprocessors[number % EMULATOR_MULTIPROCESSORS];
    uint64_t latency = usage->latency + BLOCK_START_CYCLES;

    multiprocessor->total.issue += usage->issue;
    multiprocessor->total.wavefronts += usage->wavefronts;
    multiprocessor->total.sectors += usage->sectors;
    multiprocessor->total.latency += latency;
    multiprocessor->longest_latency = larger(multiprocessor->longest_latency, latency);
    multiprocessor->blocks++;
}

void model_set_registers(struct kernel_info *info, uint32_t registers)
{
    info->registers = registers > 0 && registers <= REGISTER_LIMIT
                          ? registers
                          : REGISTER_FILE_WORDS / EMULATOR_THREADS_PER_MULTIPROCESSOR;

    uint32_t warps = occupancy_warps_by_registers(REGISTER_FILE_WORDS, info->registers);
    info->max_threads = smaller(info->max_threads, warps * WARP_SIZE);
}

uint32_t emulator_occupancy(const struct kernel_info *info, uint32_t threads,
                            uint64_t dynamic_shared_bytes)
{
    static const struct multiprocessor_limits limits = {
        .threads = EMULATOR_THREADS_PER_MULTIPROCESSOR,
        .blocks = EMULATOR_BLOCKS_PER_MULTIPROCESSOR,
        .registers = REGISTER_FILE_WORDS,
        .shared_bytes = EMULATOR_SHARED_PER_MULTIPROCESSOR,
        .reserved_shared_bytes = EMULATOR_RESERVED_SHARED,
    };

    return occupancy_residency(&limits, info, threads, dynamic_shared_bytes).blocks;
}

static uint64_t overlap(const uint64_t *limits, size_t count)
{
    uint64_t tightest = 0;
    uint64_t sum = 0;

    for (size_t i = 0; i < count; i++) {
        tightest = larger(tightest, limits[i]);
        sum += limits[i];
    }
    return tightest + (sum - tightest) / OVERLAP_DIVISOR;
}

uint64_t model_launch_cycles(const struct model *model, const struct traffic *traffic,
                             const struct kernel_info *info, const struct launch_shape *shape)
{
    uint32_t threads = shape->block[0] * shape->block[1] * shape->block[2];
    uint64_t resident = larger(emulator_occupancy(info, threads, shape->dynamic_shared_bytes), 1);
    uint64_t slowest = 0;
    uint64_t sectors = 0;
    uint64_t blocks = 0;
    uint64_t contention = 0;

    for (int i = 0; i < EMULATOR_MULTIPROCESSORS; i++) {
        const struct usage *total = &model->multiprocessors[i].total;
        uint64_t limits[] = {
            total->issue / SCHEDULERS,
            total->wavefronts,
            total->sectors / SECTORS_PER_CYCLE,
            larger(total->latency / resident, model->multiprocessors[i].longest_latency),
        };

        slowest = larger(slowest, overlap(limits, COUNT_OF(limits)));
        sectors += total->sectors;
        blocks += model->multiprocessors[i].blocks;
    }
    for (size_t i = 0; i < COUNT_OF(traffic->atomics); i++)
        contention = larger(contention, traffic->atomics[i]);

    uint64_t limits[] = {
        slowest,
        sectors / L2_SECTORS_PER_CYCLE,
        smaller(sectors * SECTOR_BYTES, traffic->footprint) / MEMORY_BYTES_PER_CYCLE,
        blocks / BLOCKS_STARTED_PER_CYCLE,
        contention * ATOMIC_CYCLES,
    };
    return LAUNCH_CYCLES + overlap(limits, COUNT_OF(limits));
}

uint64_t emulator_transfer_cycles(enum emulator_transfer transfer, uint64_t bytes)
{
    switch (transfer) {
    case EMULATOR_MEMSET:
        return LAUNCH_CYCLES + bytes / MEMORY_BYTES_PER_CYCLE;
    case EMULATOR_COPY_ON_DEVICE:
        return LAUNCH_CYCLES + 2 * (bytes / MEMORY_BYTES_PER_CYCLE);
    default:
        return PCIE_CYCLES + bytes / PCIE_BYTES_PER_CYCLE;
    }
}

double emulator_limit_cycles(double bytes, double flops)
{
    return fmax(bytes / MEMORY_BYTES_PER_CYCLE,
                flops / (FLOPS_PER_CYCLE * EMULATOR_MULTIPROCESSORS));
}
