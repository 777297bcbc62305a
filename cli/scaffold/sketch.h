/* What a new problem probably looks like, guessed from the types and names in its signature. */
#pragma once

#include "base/text.h"
#include "runner/problem/signature.h"

#define SIZE_COUNT_LIMIT 3
#define GUESSED_DIMENSION_LIMIT 4

enum parameter_role {
    PARAMETER_INPUT,
    PARAMETER_OUTPUT,
    PARAMETER_UPDATED, /* in place */
    PARAMETER_SIZE,    /* grows from case to case */
    PARAMETER_SETTING, /* any other scalar; it stays small */
};

/* Each dimension is the index of a scalar. With none, the buffer has `fixed_length` elements. */
struct guessed_shape {
    size_t dimensions[GUESSED_DIMENSION_LIMIT];
    size_t count;
    int fixed_length;
};

struct sketch {
    struct signature signature;
    enum parameter_role roles[PARAMETER_LIMIT];
    struct guessed_shape shapes[PARAMETER_LIMIT];
    size_t sizes[SIZE_COUNT_LIMIT];
    size_t size_count;
    bool is_matrix_product;
};

struct sketch sketch_guess(const struct signature *signature);

bool sketch_is_written(const struct sketch *sketch, size_t parameter);

/* A buffer's dimensions with `separator` between them: "rows * cols". */
void sketch_add_shape(struct text *out, const struct sketch *sketch, size_t buffer,
                      const char *separator);

/* The stand-in for element `index` of a written buffer, which depends on every input:
 * "2 * x[i] + w[i % cols] + gain". As code, it is worked out in double precision. */
void sketch_add_formula(struct text *out, const struct sketch *sketch, size_t buffer,
                        const char *index, bool as_code);
