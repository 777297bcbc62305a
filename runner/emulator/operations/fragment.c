#include "runner/emulator/operations/fragment.h"

#define FACTOR_TYPES                                                                        \
    (ONLY(F16) | ONLY(BF16) | ONLY(TF32) | ONLY(F64) | ONLY(S8) | ONLY(U8) | TYPES_NIBBLE | \
     ONLY(B1))
#define SUM_TYPES (ONLY(F16) | ONLY(F32) | ONLY(F64) | ONLY(S32))

static bool is_factor(enum role role)
{
    return role == ROLE_A || role == ROLE_B;
}

struct fragment fragment_describe(const struct matrix_shape *shape, enum role role)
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

bool fragment_is_whole(const struct fragment *fragment, bool may_repeat)
{
    unsigned held = fragment->register_count * fragment->per_register;
    unsigned needed = fragment_element_count(fragment);

    if (!type_in(fragment->type, is_factor(fragment->role) ? FACTOR_TYPES : SUM_TYPES) ||
        needed == 0 || needed > FRAGMENT_ELEMENT_LIMIT / WARP_SIZE || fragment->lines % 8 != 0 ||
        fragment->length % (4 * fragment->run) != 0)
        return false;
    return held == needed || (may_repeat && is_factor(fragment->role) && held > needed);
}

struct place fragment_place(const struct fragment *fragment, unsigned element)
{
    unsigned tile = element % fragment_element_count(fragment) / fragment->run;
    unsigned down = fragment->lines / 8;
    unsigned across = fragment->length / (4 * fragment->run);
    unsigned tile_line = fragment->role == ROLE_B ? tile / across : tile % down;
    unsigned tile_position = fragment->role == ROLE_B ? tile % across : tile / down;

    return (struct place){8 * tile_line,
                          4 * fragment->run * tile_position + element % fragment->run};
}
