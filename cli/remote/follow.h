/* Following a stored submission to its result, for `judge submit` and `judge status`. */
#pragma once

#include "cli/remote/client.h"
#include "server/solving/submission_state.h"

/* Says that the server is away, and pauses before the next try. */
void follow_pause(void);

/* Replaces *value with what a GET gives, trying again for as long as the server is away. */
bool follow_fetch(struct client *client, const char *path, cJSON **value, struct error *err);

/* A submission as the server last gave it. Starts as {0}. */
struct followed {
    cJSON *answer; /* as it came, for --json */
    struct submission_state state;
};

/* Once there is an answer. */
bool followed_read(struct followed *followed, struct error *err);
void followed_free(struct followed *followed);

#define AUTO_FOLLOWED __attribute__((cleanup(followed_free)))

/* The submission's page; the caller's to free. */
char *follow_url(const struct client *client, const struct followed *followed);

/* The `judge` command with these words, for the same server as this one; the caller's to free. */
char *follow_command(const struct client *client, const struct invocation *invocation,
                     const char *words);

/* Makes Ctrl-C say how to see the result later. */
void follow_explain_interrupt(const struct client *client, const struct invocation *invocation,
                              const struct followed *followed);

/* Shows progress, and replaces the submission until it is done. Only a refusal ends the wait: a
 * server that is away will take the submission up again when it is back. */
bool follow_until_done(struct client *client, const struct invocation *invocation,
                       struct followed *followed, struct error *err);

/* Prints the submission as it stands; if it is done, its verdict sets the exit status. `source`
 * is NULL if it is not at hand. */
void follow_report(struct invocation *invocation, const struct followed *followed,
                   const char *source);
