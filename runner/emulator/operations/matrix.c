/* Tensor-core instructions: ldmatrix, movmatrix, mma and wmma.
 *
 * A warp holds a matrix as tiles of eight lines, one tile in each register. Four neighbouring lanes
 * share a line, and each has as many neighbouring elements as fit a register. The lines are rows,
 * except in B, where they are columns. PTX lays mma's fragments out so; wmma's are opaque, and use
 * the same layout, repeated if they have registers to spare. */
#include "runner/emulator/machine/memory.h"
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/operations/real.h"

#define SIDE_LIMIT 32
#define STEPS_PER_ELEMENT 10
#define STEPS_PER_PRODUCT 1

enum role {
    ROLE_D,
    ROLE_A,
    ROLE_B,
    ROLE_C
};

struct fragment {
    enum role role;
    enum type type;
    const struct operand *registers;
    unsigned register_count;
    unsigned lines;
    unsigned length;       /* of a line */
    unsigned per_register; /* elements */
    unsigned run;          /* neighbouring elements that a lane holds */
};

struct place {
    unsigned line;
    unsigned position;
};

static bool is_factor(enum role role)
{
    return role == ROLE_A || role == ROLE_B;
}

static struct fragment describe(const struct matrix_shape *shape, enum role role)
{
    struct fragment fragment = {
        .role = role,
        .type = shape->types[role],
        .register_count = shape->registers[role],
        .lines = role == ROLE_B ? shape->n : shape->m,
        .length = is_factor(role) ? shape->k : shape->n,
        .per_register = type_bits(shape->types[role]) < 32 ? 32 / type_bits(shape->types[role]) : 1,
    };

    fragment.run = is_factor(role) ? fragment.per_register : 2;
    return fragment;
}

/* In each lane, without repeats. */
static unsigned element_count(const struct fragment *fragment)
{
    return fragment->lines * fragment->length / WARP_SIZE;
}

/* Where lane 0's element lies. */
static struct place place_of_element(const struct fragment *fragment, unsigned element)
{
    unsigned tile = element % element_count(fragment) / fragment->run;
    unsigned down = fragment->lines / 8;
    unsigned across = fragment->length / (4 * fragment->run);
    unsigned tile_line = fragment->role == ROLE_B ? tile / across : tile % down;
    unsigned tile_position = fragment->role == ROLE_B ? tile % across : tile / down;

    return (struct place){8 * tile_line,
                          4 * fragment->run * tile_position + element % fragment->run};
}

static struct place place_in_lane(const struct fragment *fragment, struct place first,
                                  unsigned lane)
{
    return (struct place){first.line + lane / 4, first.position + lane % 4 * fragment->run};
}

static bool fragment_is_whole(const struct fragment *fragment, bool may_repeat)
{
    uint32_t types = ONLY(F16) | ONLY(F64);
    unsigned held = fragment->register_count * fragment->per_register;

    types |= is_factor(fragment->role) ? ONLY(BF16) | ONLY(TF32) | ONLY(S8) | ONLY(U8)
                                       : ONLY(F32) | ONLY(S32);
    if (!type_in(fragment->type, types) || fragment->lines == 0 || fragment->length == 0 ||
        fragment->lines > SIDE_LIMIT || fragment->length > SIDE_LIMIT || fragment->lines % 8 != 0 ||
        fragment->length % (4 * fragment->run) != 0)
        return false;
    return held == element_count(fragment) ||
           (may_repeat && is_factor(fragment->role) && held > element_count(fragment));
}

static enum role role_of_transfer(const struct instruction *instruction)
{
    if (instruction->operation == OP_WMMA_LOAD_A)
        return ROLE_A;
    return instruction->operation == OP_WMMA_LOAD_B ? ROLE_B : ROLE_C;
}

static bool prepare_product(struct instruction *instruction, const enum type *types,
                            unsigned type_count)
{
    struct matrix_shape *shape = &instruction->matrix;
    bool is_wmma = instruction->operation == OP_WMMA;

    /* wmma leaves the factors' type out when it is f16. */
    const enum type implied[] = {types[0], TYPE_F16, TYPE_F16, types[1]};
    if (type_count != 4 && !(is_wmma && type_count == 2))
        return false;
    if (instruction->rounding != ROUND_NEAREST ||
        (!is_wmma && (shape->column_major[0] || !shape->column_major[1])))
        return false;

    for (enum role role = ROLE_D; role <= ROLE_C; role++) {
        shape->types[role] = type_count == 4 ? types[role] : implied[role];

        struct fragment fragment = describe(shape, role);
        if (!fragment_is_whole(&fragment, is_wmma) ||
            (fragment.type == TYPE_F64) != (types[0] == TYPE_F64) ||
            type_is_real(fragment.type) != type_is_real(types[0]))
            return false;
    }
    return true;
}

bool matrix_prepare(struct instruction *instruction, const enum type *types, unsigned type_count,
                    unsigned vector_width)
{
    struct matrix_shape *shape = &instruction->matrix;

    if (instruction->operation == OP_MMA || instruction->operation == OP_WMMA)
        return prepare_product(instruction, types, type_count);
    if (instruction->operation == OP_LOAD_MATRIX || instruction->operation == OP_MOVE_MATRIX)
        return shape->m == 8 && shape->n == 8 && instruction->destination_count == vector_width;

    enum role role = role_of_transfer(instruction);
    shape->types[role] = types[0];
    shape->registers[role] = shape->registers[0];

    struct fragment fragment = describe(shape, role);
    return type_count == 1 && fragment_is_whole(&fragment, true);
}

static uint64_t element_read(const struct warp *warp, const struct fragment *fragment,
                             unsigned element, unsigned lane)
{
    unsigned shift = element % fragment->per_register * type_bits(fragment->type);

    return lane_read(warp, &fragment->registers[element / fragment->per_register], lane) >> shift;
}

/* A register's elements must be written in order. */
static void element_write(const struct warp *warp, const struct fragment *fragment,
                          unsigned element, unsigned lane, uint64_t bits)
{
    const struct operand *operand = &fragment->registers[element / fragment->per_register];
    unsigned shift = element % fragment->per_register * type_bits(fragment->type);

    lane_write(warp, operand, lane, shift ? lane_read(warp, operand, lane) | bits << shift : bits);
}

static void unpack(const struct warp *warp, const struct fragment *fragment,
                   double values[SIDE_LIMIT][SIDE_LIMIT])
{
    for (unsigned element = 0; element < element_count(fragment); element++) {
        struct place first = place_of_element(fragment, element);

        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            struct place place = place_in_lane(fragment, first, lane);
            uint64_t bits =
                type_extend(fragment->type, element_read(warp, fragment, element, lane));

            /* A tf32 is a float whose last 13 bits are ignored. */
            if (fragment->type == TYPE_TF32)
                bits &= ~0x1fffULL;
            values[place.line][place.position] = type_is_real(fragment->type)
                                                     ? real_unpack(fragment->type, bits, 0)
                                                     : (double)(int64_t)bits;
        }
    }
}

static uint64_t pack_sum(enum type type, double sum, unsigned flags)
{
    if (type_is_real(type))
        return real_pack(type, sum, ROUND_NEAREST, flags);
    if (flags & FLAG_FINITE)
        sum = fmax(fmin(sum, INT32_MAX), INT32_MIN);
    return (uint32_t)(int64_t)sum;
}

/* Sums in double precision and rounds once, which is at least as accurate as any card. */
static void multiply(struct warp *warp, const struct instruction *instruction)
{
    const struct matrix_shape *shape = &instruction->matrix;
    const struct operand *registers = instruction->operands + shape->registers[ROLE_D];
    struct fragment result = describe(shape, ROLE_D);
    double values[ROLE_C + 1][SIDE_LIMIT][SIDE_LIMIT];

    for (enum role role = ROLE_A; role <= ROLE_C; role++) {
        struct fragment fragment = describe(shape, role);

        fragment.registers = registers;
        registers += fragment.register_count;
        unpack(warp, &fragment, values[role]);
        warp->block->steps += STEPS_PER_ELEMENT * WARP_SIZE * element_count(&fragment);
    }

    result.registers = instruction->operands;
    for (unsigned element = 0; element < element_count(&result); element++) {
        struct place first = place_of_element(&result, element);

        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            struct place place = place_in_lane(&result, first, lane);
            const double *row = values[ROLE_A][place.line];
            const double *column = values[ROLE_B][place.position];
            double sum = values[ROLE_C][place.line][place.position];

            for (unsigned k = 0; k < shape->k; k++)
                sum = result.type == TYPE_F64 ? fma(row[k], column[k], sum)
                                              : sum + row[k] * column[k];
            element_write(warp, &result, element, lane,
                          pack_sum(result.type, sum, instruction->flags));
        }
    }
    warp->block->steps += (STEPS_PER_ELEMENT + STEPS_PER_PRODUCT * shape->k) * shape->m * shape->n;
}

static bool is_shared(const struct instruction *instruction, uint64_t address)
{
    return instruction->space == SPACE_SHARED || space_of_address(address) == SPACE_SHARED;
}

/* Where a wmma load or store finds its matrix. */
struct storage {
    uint64_t address;
    uint64_t line_step; /* in bytes */
    uint64_t position_step;
    struct access access;
};

static bool transfer_element(struct warp *warp, const struct instruction *instruction,
                             const struct fragment *fragment, const struct storage *storage,
                             unsigned element)
{
    struct place first = place_of_element(fragment, element);
    bool is_counted = element % fragment->per_register == 0 && element < element_count(fragment);
    uint32_t offsets[WARP_SIZE];

    traffic_begin_request(warp);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        struct place place = place_in_lane(fragment, first, lane);
        uint64_t address = storage->address + place.line * storage->line_step +
                           place.position * storage->position_step;
        unsigned char *bytes = memory_resolve(warp, instruction, lane, address, storage->access);

        if (!bytes)
            return false;
        if (storage->access.writes)
            bytes_store(bytes, storage->access.size, element_read(warp, fragment, element, lane));
        else
            element_write(warp, fragment, element, lane, bytes_load(bytes, storage->access.size));

        offsets[lane] = (uint32_t)address;
        if (is_counted && lane % 4 == 0 && !is_shared(instruction, address))
            traffic_touch(warp, address, 1, storage->access.writes);
    }

    if (is_counted && is_shared(instruction, storage->address))
        traffic_count_banks(warp, offsets, ALL_LANES, storage->access.size);
    warp->block->steps += STEPS_PER_ELEMENT * WARP_SIZE;
    return true;
}

static bool transfer_fragment(struct warp *warp, const struct instruction *instruction)
{
    struct fragment fragment = describe(&instruction->matrix, role_of_transfer(instruction));
    bool writes = instruction->operation == OP_WMMA_STORE;
    bool lines_are_contiguous = instruction->matrix.column_major[0] == (fragment.role == ROLE_B);
    unsigned operand_count = instruction->destination_count + instruction->source_count;
    uint32_t size = type_bytes(fragment.type);
    uint64_t stride = lines_are_contiguous ? fragment.length : fragment.lines;

    if (operand_count > fragment.register_count + 1)
        stride = lane_read(warp, &instruction->operands[operand_count - 1], 0);

    struct storage storage = {
        .address = memory_address(warp, instruction, 0),
        .line_step = lines_are_contiguous ? stride * size : size,
        .position_step = lines_are_contiguous ? size : stride * size,
        .access = {instruction->space, size, writes},
    };

    fragment.registers = instruction->operands + writes;
    for (unsigned element = 0; element < fragment.register_count * fragment.per_register;
         element++) {
        if (!transfer_element(warp, instruction, &fragment, &storage, element))
            return false;
    }
    return true;
}

/* Deals an 8 by 8 tile of 16-bit elements out to the lanes. */
static void deal_tile(struct warp *warp, const struct instruction *instruction, unsigned index,
                      uint16_t tile[8][8])
{
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        unsigned line = lane / 4;
        unsigned position = lane % 4 * 2;
        uint32_t pair = instruction->flags & FLAG_TRANSPOSE
                            ? tile[position][line] | (uint32_t)tile[position + 1][line] << 16
                            : tile[line][position] | (uint32_t)tile[line][position + 1] << 16;

        lane_write(warp, &instruction->operands[index], lane, pair);
    }
    warp->block->steps += STEPS_PER_ELEMENT * WARP_SIZE;
}

/* Each group of eight lanes gives the addresses of one tile's rows. */
static bool load_tiles(struct warp *warp, const struct instruction *instruction)
{
    uint16_t tiles[4][8][8] = {0};
    uint32_t offsets[WARP_SIZE] = {0};
    struct access access = {instruction->space, sizeof tiles[0][0]};

    for (unsigned lane = 0; lane < 8U * instruction->destination_count; lane++) {
        uint64_t address = memory_address(warp, instruction, lane);
        const unsigned char *bytes = memory_resolve(warp, instruction, lane, address, access);

        if (!bytes)
            return false;
        memcpy(tiles[lane / 8][lane % 8], bytes, access.size);
        offsets[lane] = (uint32_t)address;
    }

    for (unsigned i = 0; i < instruction->destination_count; i++) {
        traffic_count_banks(warp, offsets, 0xffU << 8 * i, access.size);
        deal_tile(warp, instruction, i, tiles[i]);
    }
    return true;
}

static void move_tile(struct warp *warp, const struct instruction *instruction)
{
    uint16_t tile[8][8];

    memcpy(tile, operand_rows(warp, instruction_sources(instruction)), sizeof tile);
    deal_tile(warp, instruction, 0, tile);
}

bool matrix_run(struct warp *warp, const struct instruction *instruction)
{
    switch (instruction->operation) {
    case OP_LOAD_MATRIX:
        return load_tiles(warp, instruction);
    case OP_MOVE_MATRIX:
        move_tile(warp, instruction);
        return true;
    case OP_MMA:
    case OP_WMMA:
        multiply(warp, instruction);
        return true;
    default:
        return transfer_fragment(warp, instruction);
    }
}
