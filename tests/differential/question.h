/* One variant as a kernel and the memory that it runs on: all that a device needs to answer. */
#pragma once

#include "tests/differential/variants.h"

#define QUESTION_KERNEL "run" /* its one parameter is the memory's address */
#define QUESTION_BLOCK 32
#define QUESTION_MEMORY_LIMIT (1 << 20) /* more than the most registers of every value take */

struct question {
    char *ptx;
    unsigned threads;
    unsigned char *memory;
    size_t memory_bytes;
    size_t offsets[VALUE_COUNT]; /* of each value: thread after thread, register after register */
    size_t result_bytes;         /* at offsets[0] */
    uint64_t fingerprint;        /* of the code and the operands */
};

struct question question_make(const struct variants *variants, const struct variant *variant);
void question_free(struct question *question);

#define AUTO_QUESTION __attribute__((cleanup(question_free)))

/* Every variant's kernel, with its index after its name. The caller frees it. */
char *questions_as_module(const struct variants *variants);

/* Register `position` of an array that is laid out as a question's values are. */
uint64_t register_at(const unsigned char *array, const struct format *format, size_t position);

/* Folds bytes into a running hash. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length);
