/* Filling and comparing buffers. Compiled as C for the emulator's referee and as CUDA for the
 * GPU's, so that the two cannot disagree. */
#pragma once

#include "runner/core/element_type.h"
#include "runner/core/fill_kind.h"

#define ELEMENTS_PER_DRAW 8
#define NO_INDEX UINT64_MAX

struct fill_task {
    uint64_t count;
    uint32_t type;
    uint32_t kind;    /* not FILL_VALUES */
    double first;     /* the lowest value, the mean or the constant */
    double second;    /* the highest value or the deviation */
    uint32_t pattern; /* repeated for FILL_POISON */
    uint32_t key[8];
};

enum comparison {
    COMPARE_CLOSE,
    COMPARE_EXACT,
    COMPARE_TO_PATTERN, /* there is no expected buffer */
};

struct compare_task {
    uint64_t start; /* the first index to look at */
    uint64_t count;
    uint32_t type;
    uint32_t comparison;
    uint32_t pattern; /* what an element holds if it was never written */
    double atol;
    double rtol;
};

/* The counts are of wrong elements. */
struct compare_totals {
    unsigned long long wrong;
    unsigned long long unwritten;
    unsigned long long not_a_number;
    unsigned long long first; /* index, or NO_INDEX */
};

PORTABLE uint32_t rotate_left(uint32_t word, int bits)
{
    return word << bits | word >> (32 - bits);
}

PORTABLE void quarter_round(uint32_t *state, int a, int b, int c, int d)
{
    state[a] += state[b];
    state[d] = rotate_left(state[d] ^ state[a], 16);
    state[c] += state[d];
    state[b] = rotate_left(state[b] ^ state[c], 12);
    state[a] += state[b];
    state[d] = rotate_left(state[d] ^ state[a], 8);
    state[c] += state[d];
    state[b] = rotate_left(state[b] ^ state[c], 7);
}

/* One block of ChaCha20. With a weaker generator a kernel could recover the seed from a few inputs
 * and compute the rest in place of reading them. No library offers this on a GPU. */
PORTABLE void chacha_block(const uint32_t key[8], uint64_t block, uint32_t words[16])
{
    uint32_t initial[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};

    for (int i = 0; i < 8; i++)
        initial[4 + i] = key[i];
    initial[12] = (uint32_t)block;
    initial[13] = (uint32_t)(block >> 32);

    for (int i = 0; i < 16; i++)
        words[i] = initial[i];
    for (int round = 0; round < 10; round++) {
        quarter_round(words, 0, 4, 8, 12);
        quarter_round(words, 1, 5, 9, 13);
        quarter_round(words, 2, 6, 10, 14);
        quarter_round(words, 3, 7, 11, 15);

        quarter_round(words, 0, 5, 10, 15);
        quarter_round(words, 1, 6, 11, 12);
        quarter_round(words, 2, 7, 8, 13);
        quarter_round(words, 3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++)
        words[i] += initial[i];
}

/* The element at `index` of a buffer that repeats a 32-bit pattern. */
PORTABLE uint64_t pattern_element(uint32_t pattern, uint32_t size, uint64_t index)
{
    uint64_t twice = (uint64_t)pattern << 32 | pattern;

    return size == 8 ? twice : twice >> (index * size % 4 * 8) & ((1ULL << 8 * size) - 1);
}

PORTABLE double clamp_to_integer_type(uint32_t type, double number)
{
    return fmin(fmax(rint(number), integer_lowest(type)),
                floor(nextafter(integer_limit(type), 0.0)));
}

PORTABLE double random_number(const struct fill_task *task, uint32_t high, uint32_t low)
{
    bool is_float = element_is_float(task->type);

    if (task->kind == FILL_NORMAL) {
        double radius = sqrt(-2 * log((high + 0.5) * 0x1p-32));
        double number = task->first + task->second * radius * cos(low * 0x1p-31 * M_PI);

        return is_float ? number : clamp_to_integer_type(task->type, number);
    }

    /* An integer's range includes its highest bound. */
    double fraction = (double)(((uint64_t)high << 32 | low) >> 11) * 0x1p-53;
    if (is_float)
        return task->first + (task->second - task->first) * fraction;
    return fmin(task->first + floor((task->second - task->first + 1) * fraction), task->second);
}

PORTABLE uint64_t fill_draws(const struct fill_task *task)
{
    return (task->count + ELEMENTS_PER_DRAW - 1) / ELEMENTS_PER_DRAW;
}

/* Writes one draw's elements. They lie fill_draws() apart, so a GPU's stores are coalesced. */
PORTABLE void fill_draw(const struct fill_task *task, void *buffer, uint64_t draw)
{
    uint32_t size = element_size(task->type);
    bool is_random = task->kind == FILL_UNIFORM || task->kind == FILL_NORMAL;
    uint32_t words[2 * ELEMENTS_PER_DRAW] = {0};

    if (is_random)
        chacha_block(task->key, draw, words);

        /* Unrolling keeps the words in a GPU's registers. */
#ifdef __CUDACC__
#pragma unroll
#endif
    for (int i = 0; i < ELEMENTS_PER_DRAW; i++) {
        uint64_t index = draw + (uint64_t)i * fill_draws(task);

        if (index >= task->count)
            continue;

        double number =
            is_random ? random_number(task, words[2 * i], words[2 * i + 1]) : task->first;
        element_store(size, buffer, index,
                      task->kind == FILL_POISON ? pattern_element(task->pattern, size, index)
                                                : element_from_number(task->type, number));
    }
}

/* NaN and the infinities must match. */
PORTABLE bool numbers_are_close(const struct compare_task *task, double actual, double expected)
{
    if (isnan(expected))
        return isnan(actual);
    if (isinf(expected))
        return actual == expected;
    return fabs(actual - expected) <= task->atol + task->rtol * fabs(expected);
}

/* Adds the element to the totals if it is wrong. */
PORTABLE void compare_element(const struct compare_task *task, const void *actual_buffer,
                              const void *expected_buffer, uint64_t index,
                              struct compare_totals *totals)
{
    uint32_t size = element_size(task->type);
    uint64_t untouched = pattern_element(task->pattern, size, index);
    uint64_t actual = element_load(size, actual_buffer, index);
    uint64_t expected = task->comparison == COMPARE_TO_PATTERN
                            ? untouched
                            : element_load(size, expected_buffer, index);
    if (actual == expected)
        return;

    double number = element_to_number(task->type, actual);
    if (task->comparison == COMPARE_CLOSE && element_is_float(task->type) && actual != untouched &&
        numbers_are_close(task, number, element_to_number(task->type, expected)))
        return;

    totals->wrong++;
    totals->unwritten += actual == untouched;
    totals->not_a_number += actual != untouched && isnan(number);
    totals->first = index < totals->first ? index : totals->first;
}
