/* Tensor-core instructions that move matrices: ldmatrix, movmatrix, and wmma's loads and stores. */
#include "runner/emulator/operations/memory.h"
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/state/fragment.h"

static enum role role_of_transfer(const struct instruction *instruction)
{
    if (instruction->operation == OP_WMMA_LOAD_A)
        return ROLE_A;
    return instruction->operation == OP_WMMA_LOAD_B ? ROLE_B : ROLE_C;
}

bool matrix_prepare(struct instruction *instruction, const enum type *types, unsigned type_count,
                    unsigned vector_width)
{
    struct matrix_shape *shape = &instruction->matrix;

    if (instruction->operation == OP_MMA || instruction->operation == OP_WMMA)
        return product_prepare(instruction, types, type_count);
    if (instruction->operation == OP_LOAD_MATRIX || instruction->operation == OP_MOVE_MATRIX)
        return shape->m == 8 && shape->n == 8 && instruction->destination_count == vector_width;

    enum role role = role_of_transfer(instruction);
    shape->types[role] = types[0];
    shape->registers[role] = shape->registers[0];

    struct fragment fragment = fragment_describe(shape, role);
    return type_count == 1 && fragment_is_whole(&fragment, true);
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

/* Four lanes move a register each, from one stretch of global memory. */
static void count_row(struct warp *warp, const struct instruction *instruction, uint64_t address,
                      bool writes)
{
    struct site *site = &warp->block->sites[instruction->site];

    site_note_region(site, memory_view(warp, instruction, instruction->space, address).region);
    site->bytes += 4 * sizeof(uint32_t);
    site->passes += traffic_touch(warp, site, address, 1, writes);
}

static bool transfer_element(struct warp *warp, const struct instruction *instruction,
                             const struct fragment *fragment, const struct storage *storage,
                             unsigned element)
{
    struct place first = fragment_place(fragment, element);
    bool is_counted =
        element % fragment->per_register == 0 && element < fragment_element_count(fragment);
    uint32_t offsets[WARP_SIZE];

    traffic_begin_request(warp, instruction);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        struct place place = place_in_lane(fragment, first, lane);
        uint64_t address = storage->address + place.line * storage->line_step +
                           place.position * storage->position_step;

        if (storage->access.writes) {
            if (!memory_store(warp, instruction, lane, address, storage->access,
                              fragment_read(warp, fragment, element, lane)))
                return false;
        } else {
            const unsigned char *bytes =
                memory_load(warp, instruction, lane, address, storage->access);

            if (!bytes)
                return false;
            fragment_write(warp, fragment, element, lane, bytes_load(bytes, storage->access.size));
        }

        offsets[lane] = (uint32_t)address;
        if (is_counted && lane % 4 == 0 && !is_shared(instruction, address))
            count_row(warp, instruction, address, storage->access.writes);
    }

    if (is_counted && is_shared(instruction, storage->address))
        traffic_count_banks(warp, instruction,
                            &(struct bank_access){offsets, ALL_LANES, 0, storage->access.size, 1});
    warp->block->steps += STEPS_PER_ELEMENT * WARP_SIZE;
    return true;
}

static bool transfer_fragment(struct warp *warp, const struct instruction *instruction)
{
    struct fragment fragment =
        fragment_describe(&instruction->matrix, role_of_transfer(instruction));
    bool writes = instruction->operation == OP_WMMA_STORE;
    bool lines_are_contiguous = instruction->matrix.column_major[0] == (fragment.role == ROLE_B);
    unsigned operand_count = instruction->destination_count + instruction->source_count;
    uint64_t stride = lines_are_contiguous ? fragment.length : fragment.lines;

    if (operand_count > fragment.register_count + 1)
        stride = lane_read(warp, &instruction->operands[operand_count - 1], 0);

    /* Elements of less than a byte move a register's worth at a time. */
    if (type_bits(fragment.type) < 8) {
        stride /= fragment.per_register;
        fragment.length /= fragment.per_register;
        fragment.type = TYPE_B32;
        fragment.per_register = 1;
        fragment.run = 1;
    }

    uint32_t size = type_bytes(fragment.type);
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
        const unsigned char *bytes = memory_load(warp, instruction, lane, address, access);

        if (!bytes)
            return false;
        memcpy(tiles[lane / 8][lane % 8], bytes, access.size);
        offsets[lane] = (uint32_t)address;
    }

    for (unsigned i = 0; i < instruction->destination_count; i++) {
        traffic_count_banks(warp, instruction,
                            &(struct bank_access){offsets, 0xffU << 8 * i, 0, access.size, 1});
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
        product_run(warp, instruction);
        return true;
    default:
        return transfer_fragment(warp, instruction);
    }
}
