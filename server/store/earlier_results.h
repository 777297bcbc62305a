/* The results of a submission that rejudges have replaced. */
#pragma once

#include "runner/core/result.h"
#include "server/store/store.h"

struct earlier_result {
    int64_t rejudge;
    const char *replaced_at;
    const char *stored; /* the result's JSON */
    struct result *result;
};

/* The newest first. Starts as {0}. */
struct earlier_results {
    struct earlier_result *items;
    size_t count;
};

bool earlier_results_read(struct store *store, int64_t submission_id, struct earlier_results *out,
                          struct error *err);
void earlier_results_free(struct earlier_results *earlier);

#define AUTO_EARLIER_RESULTS __attribute__((cleanup(earlier_results_free)))

/* As docs/api.md gives them. */
cJSON *earlier_results_to_json(const struct earlier_results *earlier);
