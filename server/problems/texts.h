/* A problem as the texts of its files, before it is parsed: what is pushed, and what the editor
 * starts from. Its JSON is that of problem_pack_whole. */
#pragma once

#include "base/error.h"
#include "base/json.h"

struct sample_text {
    char *name;
    char *source;
};

/* Starts as {0}. A text that is missing, or was not sent as a string, is NULL. */
struct problem_texts {
    char *id; /* "" rather than NULL */
    char *yaml;
    char *reference;
    bool has_par;
    char *par;
    bool has_malformed_samples; /* they were sent, but not as a list */
    struct sample_text *samples;
    size_t sample_count;
};

void texts_from_json(const cJSON *json, struct problem_texts *out);
cJSON *texts_to_json(const struct problem_texts *texts);
void texts_free(struct problem_texts *texts);

#define AUTO_TEXTS __attribute__((cleanup(texts_free)))

/* Holds what was sent to the limits that files have, and decodes its sources as theirs are. */
bool texts_check(struct problem_texts *texts, struct error *err);
