/* How a warp's registers hold a matrix.
 *
 * It is held as tiles of eight lines, one tile in each register. Four neighbouring lanes share a
 * line, and each has as many neighbouring elements as fit a register. The lines are rows, except in
 * B, where they are columns. PTX lays mma's fragments out so. wmma's are opaque, but an H100 uses
 * the same layout, repeated if there are registers to spare, and holds m8n32k16 as m32n8k16
 * transposed.
 */
#pragma once

#include "runner/emulator/state/state.h"

#define FRAGMENT_ELEMENT_LIMIT 4096 /* over all lanes */
#define STEPS_PER_ELEMENT 10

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
    bool is_transposed;    /* a sum whose tiles' lines are its columns */
};

struct place {
    unsigned line;
    unsigned position;
};

/* All but its registers, which are the caller's to set. */
struct fragment fragment_describe(const struct matrix_shape *shape, enum role role);

/* Whether its type suits its role, and its registers hold it exactly, or with repeats. */
bool fragment_is_whole(const struct fragment *fragment, bool may_repeat);

/* Where lane 0's element lies. */
struct place fragment_place(const struct fragment *fragment, unsigned element);

/* Where another lane's lies, given that. */
static inline struct place place_in_lane(const struct fragment *fragment, struct place first,
                                         unsigned lane)
{
    if (fragment->is_transposed)
        return (struct place){first.line + lane % 4 * fragment->run, first.position + lane / 4};
    return (struct place){first.line + lane / 4, first.position + lane % 4 * fragment->run};
}

/* In each lane, without repeats. */
static inline unsigned fragment_element_count(const struct fragment *fragment)
{
    return fragment->lines * fragment->length / WARP_SIZE;
}

/* The element is in the low bits of the result. */
static inline uint64_t fragment_read(const struct warp *warp, const struct fragment *fragment,
                                     unsigned element, unsigned lane)
{
    unsigned shift = element % fragment->per_register * type_bits(fragment->type);

    return lane_read(warp, &fragment->registers[element / fragment->per_register], lane) >> shift;
}

/* A register's elements must be written in order. */
static inline void fragment_write(const struct warp *warp, const struct fragment *fragment,
                                  unsigned element, unsigned lane, uint64_t bits)
{
    const struct operand *operand = &fragment->registers[element / fragment->per_register];
    unsigned shift = element % fragment->per_register * type_bits(fragment->type);

    lane_write(warp, operand, lane, shift ? lane_read(warp, operand, lane) | bits << shift : bits);
}
