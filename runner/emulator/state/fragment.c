#include "runner/emulator/state/fragment.h"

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
    fragment.is_transposed = !is_factor(role) && shape->m == 8 && shape->n == 32;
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
    unsigned within = element % fragment->run;
    unsigned across = fragment->length / (4 * fragment->run);

    if (fragment->is_transposed)
        return (struct place){within, 8 * tile};

    /* The tiles go down a band of lines, then across it, and then on to the next band. */
    bool has_tall_bands =
        fragment->lines % 16 == 0 && (fragment->role != ROLE_B || fragment->lines == 32);
    unsigned down = has_tall_bands ? 2 : 1;
    unsigned band = tile / (down * across);
    return (struct place){8 * (band * down + tile % down),
                          4 * fragment->run * (tile / down % across) + within};
}
