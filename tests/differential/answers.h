/* A file of what a GPU answered. Its first line names the card; each other line is one of
 *     FINGERPRINT digest HASH
 *     FINGERPRINT results BYTES
 * in hexadecimal. An answer is found by its question's fingerprint, so a stale one never is. */
#pragma once

#include "base/text.h"
#include "tests/differential/question.h"

struct answer {
    uint64_t fingerprint;
    uint64_t digest;
    unsigned char *results; /* NULL if there is only the digest */
    size_t result_bytes;
};

struct answers {
    char *device;
    struct answer *items;
    size_t count;
};

/* The answers must be freed even on failure. */
bool answers_load(const char *path, struct answers *answers, struct error *err);
void answers_free(struct answers *answers);

/* NULL if this question was never answered. */
const struct answer *answers_find(const struct answers *answers, const struct question *question);

/* Appends the answer's line. */
void answer_format(const struct answer *answer, struct text *out);
