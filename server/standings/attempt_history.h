/* The request's user's own attempts: their submissions, but for unranked runs. Where a function
 * takes a problem's id, NULL stands for every problem. */
#pragma once

#include "server/standings/selection.h"

struct history_entry {
    int64_t id;
    const char *problem;
    const char *file_name;
    enum submission_status status;
    const char *created_at;
    const char *verdict; /* NULL until it is done, as is the device */
    const char *device;
    const char *model;
    bool scored;
    struct score score;
    bool outdated; /* its score is of an earlier timing model */

    /* For history_read_progress: the lowest score until then, if there has been one. */
    bool has_best;
    double best;
};

/* Starts as {0}. */
struct attempt_history {
    struct history_entry *entries;
    size_t count;
    int64_t next; /* the `before` of the next page; 0 on the last */
};

void history_free(struct attempt_history *history);

#define AUTO_HISTORY __attribute__((cleanup(history_free)))

/* The newest first, from the query's `before` back. */
bool history_read(struct request *request, const char *problem, int64_t limit,
                  struct attempt_history *out, struct error *err);

/* As docs/leaderboards.md gives them. What is read borrows from the JSON. */
cJSON *history_entry_to_json(const struct history_entry *entry);
struct history_entry history_entry_from_json(const cJSON *json);
cJSON *history_to_json(const struct attempt_history *history);

struct history_counts {
    int attempts;
    int accepted;
    int problems;
    int solved;
};

bool history_count(struct request *request, const char *problem, struct history_counts *out,
                   struct error *err);

/* The latest attempts at the key's problem that its device graded under its model, the oldest
 * first. The entries have only their ids, verdicts and scores' values. */
bool history_read_progress(struct request *request, const struct board_key *key, int64_t limit,
                           struct attempt_history *out, struct error *err);

/* Gives the selection the devices that have graded the user at one problem, and the earlier models
 * that have scored them. */
bool history_read_choices(struct request *request, const char *problem, struct selection *selection,
                          struct error *err);

/* The attempts by a submission's owner at its problem just before and after it; 0 for none. */
bool history_find_neighbours(struct store *store, int64_t id, int64_t *previous, int64_t *next,
                             struct error *err);
