/* A submission as one viewer sees it at one moment. The API writes this, and the command line reads
 * it back. */
#pragma once

#include "runner/job/job.h"
#include "server/store/leaderboard.h"
#include "server/store/submissions.h"

/* Starts as {0}. */
struct submission_state {
    struct submission *stored;
    struct standing *standing; /* NULL unless it has a score */
    struct progress progress;  /* its stage is empty unless a worker is reporting on it */
    char *no_worker;           /* a sentence, while no worker takes its device's jobs; or NULL */
    char *revision;            /* changes whenever there is news of it */
};

void submission_state_free(struct submission_state *state);

#define AUTO_SUBMISSION_STATE __attribute__((cleanup(submission_state_free)))

/* As docs/api.md gives it. What is read borrows from the JSON. */
cJSON *submission_state_to_json(const struct submission_state *state);
bool submission_state_from_json(const cJSON *json, struct submission_state *out, struct error *err);

/* What an unfinished one is doing: "Queued, number 3 in line", or "Testing tail (4 of 14)". The
 * caller frees this and the next. */
char *submission_describe_wait(const struct submission_state *state);

/* "2 of 14", and the owner's best if that is another submission; NULL if it has no rank. */
char *submission_describe_rank(const struct submission_state *state);
