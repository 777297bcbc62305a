/* Results in words and figures for people. The pages and the terminal both take their words from
 * this folder, so they always agree. A `char *` that is returned is the caller's to free. */
#pragma once

#include "base/text.h"
#include "runner/core/result.h"
#include "runner/job/job.h"

/* "82.84 µs" or "12,345 modelled cycles". */
char *display_figure(double value, bool modelled);
char *display_score(struct score score);

/* "M = 33, N = 1,025" */
char *display_sizes(const struct sizes *sizes);

/* "[1, -2.5, 3]" */
char *display_values(const double *values, size_t count);

/* "Testing tail (4 of 14)" */
char *display_progress(const struct progress *progress);

/* "2026-01-31 09:30 UTC", from a time as the API gives it. */
char *display_time(const char *time);

/* "Wrong answer", or "Accepted, with 2 warnings". */
char *display_headline(const struct result *result);

/* Whether it was accepted with warnings. Beside another verdict, they are not the news. */
bool display_is_warned(const struct result *result);

/* The GPU's name, or "the CPU emulator". */
const char *display_device(const struct result_device *device);

/* "Wrong elements in C: 31 of 1,056" */
char *display_mismatch(const struct result_mismatch *mismatch);

/* "C[32][0]" */
char *display_element(const struct result_mismatch *mismatch, const struct wrong_element *element);

struct diagnostic_words {
    char *place; /* "relu.cu:4" */
    char *message;
    char *other_place; /* these two are NULL unless it involves a second line */
    char *other_message;
};

/* False if the result's message has said all that it has to say. `out` starts as {0}. */
bool display_diagnostic(const struct result *result, const struct diagnostic *diagnostic,
                        const char *file_name, struct diagnostic_words *out);
void diagnostic_words_free(struct diagnostic_words *words);

#define AUTO_DIAGNOSTIC_WORDS __attribute__((cleanup(diagnostic_words_free)))

/* Without its indentation, and cut to about `limit` bytes. Line 0 stands for code that is on no
 * line of the file, such as a library's kernels. */
char *display_source_line(const char *source, uint64_t line, size_t limit);

/* Adds one of the strings above, or any other from the heap, to a view, and frees it. */
void display_add(cJSON *view, const char *key, char *string);
