/* What students are told of a problem. It has nothing of the reference, the par or the cases other
 * than the examples. Each struct owns all that it points to, and starts as {0}. */
#pragma once

#include "runner/problem/library.h"

struct problem_summary {
    char *id;
    char *title;
    char *difficulty; /* or NULL */
    char **tags;
    size_t tag_count;
};

struct problem_list {
    struct problem_summary *items;
    size_t count;
};

struct example_input {
    char *name;
    double *values;
    size_t value_count;
};

struct example {
    char *name;
    struct sizes sizes;
    struct example_input *inputs;
    size_t input_count;
};

struct ranked_sizes {
    struct sizes *items;
    size_t count;
};

struct description {
    struct problem_summary summary;
    char *statement; /* Markdown */
    char *signature;
    char *starter; /* a source file to begin from */
    char *atol;    /* these two as they were written */
    char *rtol;
    bool has_checker;
    double time_limit; /* in seconds */
    struct example *examples;
    size_t example_count;
    struct ranked_sizes ranked[DEVICE_KIND_COUNT];
};

struct description problem_describe(const struct problem *problem);
void description_free(struct description *description);

#define AUTO_DESCRIPTION __attribute__((cleanup(description_free)))

struct problem_list library_list(const struct library *library);
void problem_list_free(struct problem_list *list);

#define AUTO_PROBLEM_LIST __attribute__((cleanup(problem_list_free)))

/* As docs/api.md gives them. */
cJSON *description_to_json(const struct description *description);
struct description description_from_json(const cJSON *json);
cJSON *problem_summary_to_json(const struct problem_summary *summary);
struct problem_list problem_list_from_json(const cJSON *json);

/* The JSON of one problem's summary, and of the list of them all. */
cJSON *problem_summary_json(const struct problem *problem);
cJSON *library_list_json(const struct library *library);
