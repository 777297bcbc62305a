/* The table of what is asked of the emulator and of a GPU, with its choices multiplied out. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

/* The result d, then the operands a, b, c and e. */
#define VALUE_NAMES "dabce"
#define VALUE_COUNT 5

/* Where an operand's values come from. */
enum domain {
    DOMAIN_ANY, /* edge values, then random ones */
    DOMAIN_NONZERO,
    DOMAIN_AMOUNT,      /* mostly from 0 to 71 */
    DOMAIN_ALIKE,       /* few different values in a warp, and often one */
    DOMAIN_SMALL,       /* whole numbers from -4 to 4 */
    DOMAIN_UNIT,        /* from -1 to 1 */
    DOMAIN_TURN,        /* from -2 pi to 2 pi */
    DOMAIN_TURNS,       /* from -100 pi to 100 pi */
    DOMAIN_TWO_OF_FOUR, /* the metadata of a sparse matrix */
    DOMAIN_ONE_OF_TWO,
};

struct format {
    const char *name;
    unsigned bits;          /* of one element; 1 for a predicate */
    unsigned fraction_bits; /* 0 unless it is real */
    bool is_pair;
};

struct value {
    const struct format *format;
    enum domain domain;
    unsigned registers;
};

/* How far apart two results may be. Any one bound suffices; with none they must be the same. */
struct rule {
    bool any_nan; /* one NaN is as good as another */
    double ulps;
    double relative;
    double absolute;
};

struct variant {
    char *family;
    char *statements;
    struct value values[VALUE_COUNT];
    unsigned value_count;
    struct rule rule;
};

struct variants {
    struct variant *items;
    size_t count;
    char *frame; /* the PTX that each variant's statements go into */
};

/* Reads variants.txt and kernel.ptx. The variants must be freed even on failure. */
bool variants_load(const char *folder, struct variants *variants, struct error *err);
void variants_free(struct variants *variants);

/* The memory that one register of the format takes. */
static inline unsigned format_bytes(const struct format *format)
{
    return format->bits == 64 ? 8 : 4;
}

static inline uint64_t format_mask(const struct format *format)
{
    return UINT64_MAX >> (64 - format->bits);
}

static inline bool rule_is_approximate(const struct rule *rule)
{
    return rule->ulps > 0 || rule->relative > 0 || rule->absolute > 0;
}
