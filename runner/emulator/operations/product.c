/* mma and wmma.mma. Each element is summed in double precision and rounded once, which is at least
 * as accurate as any card. */
#include "runner/emulator/operations/operations.h"
#include "runner/emulator/operations/real.h"
#include "runner/emulator/state/fragment.h"

#define STEPS_PER_PRODUCT 1
#define STEPS_PER_SPARSE_PRODUCT 4

/* mma.m8n8k4 on halves is four products, each in eight lanes. Their matrices are stacked here. */
#define QUARTERS 4

struct matrix {
    struct fragment fragment;
    double values[FRAGMENT_ELEMENT_LIMIT]; /* line after line */
};

static bool is_quartered(const struct matrix_shape *shape)
{
    return shape->m == 8 && shape->n == 8 && shape->k == 4 && shape->types[ROLE_A] == TYPE_F16;
}

static struct fragment describe(const struct instruction *instruction, enum role role)
{
    struct fragment fragment = fragment_describe(&instruction->matrix, role);

    if (role == ROLE_A && instruction->mode == PRODUCT_SPARSE)
        fragment.length /= 2;
    if (is_quartered(&instruction->matrix))
        fragment.lines *= QUARTERS;
    return fragment;
}

static bool shape_is_known(const struct instruction *instruction)
{
    const struct matrix_shape *shape = &instruction->matrix;
    enum type factor = shape->types[ROLE_A];

    if (type_bits(factor) != type_bits(shape->types[ROLE_B]) ||
        (instruction->mode == PRODUCT_XOR && factor != TYPE_B1) ||
        (instruction->rounding != ROUND_NEAREST && factor != TYPE_F64))
        return false;
    if (instruction->mode == PRODUCT_SPARSE &&
        (shape->m != 16 || shape->registers[ROLE_A] > 4 || factor == TYPE_B1 || factor == TYPE_F64))
        return false;
    return instruction->operation == OP_WMMA || is_quartered(shape) ||
           (!shape->column_major[0] && shape->column_major[1]);
}

bool product_prepare(struct instruction *instruction, const enum type *types, unsigned type_count)
{
    struct matrix_shape *shape = &instruction->matrix;
    bool is_wmma = instruction->operation == OP_WMMA;

    /* wmma leaves the factors' type out when it is f16. */
    const enum type implied[] = {types[0], TYPE_F16, TYPE_F16, types[1]};
    if (type_count != 4 && !(is_wmma && type_count == 2))
        return false;
    for (enum role role = ROLE_D; role <= ROLE_C; role++)
        shape->types[role] = type_count == 4 ? types[role] : implied[role];

    for (enum role role = ROLE_D; role <= ROLE_C; role++) {
        struct fragment fragment = describe(instruction, role);

        /* A quarter's lines are short enough for one lane to hold. */
        if (is_quartered(shape))
            fragment.run = 1;
        if (!fragment_is_whole(&fragment, is_wmma) ||
            (fragment.type == TYPE_F64) != (types[0] == TYPE_F64) ||
            type_is_real(fragment.type) != type_is_real(types[0]))
            return false;
    }
    return shape_is_known(instruction);
}

/* Lanes 0 to 3 hold a quarter's first four lines, and lanes 16 to 19 its last four. */
static struct place place_in_quarter(const struct matrix_shape *shape,
                                     const struct fragment *fragment, unsigned element,
                                     unsigned lane)
{
    unsigned first_line = lane / 4 % QUARTERS * 8 + lane / 16 * 4;
    bool is_across = (fragment->role == ROLE_A && shape->column_major[0]) ||
                     (fragment->role == ROLE_B && !shape->column_major[1]);

    if (fragment->type == TYPE_F32)
        return (struct place){first_line + (lane & 1) + (element & 2), (element & 5) + (lane & 2)};
    if (is_across)
        return (struct place){first_line + element, lane % 4};
    return (struct place){first_line + lane % 4, element};
}

static void find_places(const struct matrix_shape *shape, const struct fragment *fragment,
                        unsigned element, struct place places[WARP_SIZE])
{
    if (is_quartered(shape)) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            places[lane] = place_in_quarter(shape, fragment, element, lane);
        return;
    }

    struct place first = fragment_place(fragment, element);
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        places[lane] = place_in_lane(fragment, first, lane);
}

static void unpack(const struct warp *warp, const struct matrix_shape *shape, struct matrix *matrix)
{
    const struct fragment *fragment = &matrix->fragment;
    struct place places[WARP_SIZE];

    for (unsigned element = 0; element < fragment_element_count(fragment); element++) {
        find_places(shape, fragment, element, places);
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            uint64_t bits =
                type_extend(fragment->type, fragment_read(warp, fragment, element, lane));

            /* A tf32 is a float whose last 13 bits are ignored. */
            if (fragment->type == TYPE_TF32)
                bits &= ~0x1fffULL;
            matrix->values[places[lane].line * fragment->length + places[lane].position] =
                type_is_real(fragment->type) ? real_unpack(fragment->type, bits, 0)
                                             : (double)(int64_t)bits;
        }
    }
}

/* A sparse A keeps two of every four units of a row. A unit is 16 bits of reals or 8 of integers,
 * and two bits of the metadata say which of the four it is. Gives the elements of B's column that
 * meet those that the row kept. */
static void gather_sparse(const struct warp *warp, const struct instruction *instruction,
                          const struct fragment *a, unsigned row, const double *column, double *met)
{
    const struct operand *metadata =
        instruction_sources(instruction) + instruction->source_count - 2;
    bool is_real = type_is_real(a->type);
    unsigned bits = type_bits(a->type);
    unsigned unit_bits = is_real ? 16 : 8;
    unsigned lanes_used = a->length * bits / unit_bits / 8;
    unsigned first = lane_read(warp, metadata + 1, 0) * lanes_used;

    for (unsigned kept = 0; kept < a->length; kept++) {
        unsigned unit = kept * bits / unit_bits;

        /* A lane has the indexes of eight units of two rows of reals, or 16 of one of integers. */
        unsigned lane = is_real ? unit / 8 : unit / 16 * 2 + row / 8;
        unsigned slot = is_real ? row / 8 * 8 + unit % 8 : unit % 16;
        unsigned index =
            lane_read(warp, metadata, row % 8 * 4 + (first + lane) % 4) >> 2 * slot & 3;

        met[kept] = column[((unit / 2 * 4 + index) * unit_bits + kept * bits % unit_bits) / bits];
    }
}

static double sum_of_products(const struct warp *warp, const struct instruction *instruction,
                              const struct matrix *matrices, struct place place)
{
    const struct matrix_shape *shape = &instruction->matrix;
    const struct fragment *a = &matrices[ROLE_A].fragment;
    unsigned first_column = is_quartered(shape) ? place.line / 8 * 8 : 0;
    const double *row = &matrices[ROLE_A].values[place.line * a->length];
    const double *column = &matrices[ROLE_B].values[(first_column + place.position) * shape->k];
    double sum = matrices[ROLE_C].values[place.line * shape->n + place.position];
    double met[64];

    if (instruction->mode == PRODUCT_SPARSE) {
        gather_sparse(warp, instruction, a, place.line, column, met);
        column = met;
    }

    for (unsigned k = 0; k < a->length; k++) {
        if (a->type == TYPE_F64)
            sum = fma(row[k], column[k], sum);
        else if (instruction->mode == PRODUCT_XOR)
            sum += row[k] != column[k];
        else
            sum += row[k] * column[k];
    }
    return sum;
}

static uint64_t pack_sum(enum type type, double sum, unsigned flags)
{
    if (type_is_real(type))
        return real_pack(type, sum, ROUND_NEAREST, flags);
    if (flags & FLAG_FINITE)
        sum = fmax(fmin(sum, INT32_MAX), INT32_MIN);
    return (uint32_t)(int64_t)sum;
}

void product_run(struct warp *warp, const struct instruction *instruction)
{
    const struct matrix_shape *shape = &instruction->matrix;
    const struct operand *registers = instruction_sources(instruction);
    struct fragment result = describe(instruction, ROLE_D);
    struct matrix matrices[ROLE_C + 1];
    struct place places[WARP_SIZE];
    uint64_t sums[FRAGMENT_ELEMENT_LIMIT];

    for (enum role role = ROLE_A; role <= ROLE_C; role++) {
        struct fragment *fragment = &matrices[role].fragment;

        *fragment = describe(instruction, role);
        fragment->registers = registers;
        registers += fragment->register_count;
        unpack(warp, shape, &matrices[role]);
        warp->block->steps += STEPS_PER_ELEMENT * fragment->lines * fragment->length;
    }

    rounding_set(instruction->rounding);
    for (unsigned element = 0; element < fragment_element_count(&result); element++) {
        find_places(shape, &result, element, places);
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            sums[element * WARP_SIZE + lane] =
                pack_sum(result.type, sum_of_products(warp, instruction, matrices, places[lane]),
                         instruction->flags);
    }
    rounding_set(ROUND_NEAREST);

    /* Only now, since D may share a register with the metadata. */
    result.registers = instruction->operands;
    for (unsigned i = 0; i < fragment_element_count(&result) * WARP_SIZE; i++)
        fragment_write(warp, &result, i / WARP_SIZE, i % WARP_SIZE, sums[i]);

    unsigned steps =
        instruction->mode == PRODUCT_SPARSE ? STEPS_PER_SPARSE_PRODUCT : STEPS_PER_PRODUCT;
    warp->block->steps += (STEPS_PER_ELEMENT + steps * shape->k) * result.lines * result.length;
}
