/* Results in words and figures for people. The pages and the terminal both show what is made here,
 * so they always agree. Every string that is returned is the caller's to free. */
#pragma once

#include "base/json.h"
#include "runner/job/job.h"
#include "runner/problem/library.h"

/* "82.84 µs" or "12,345 modelled cycles". */
char *display_figure(double value, bool modelled);

/* The same, from {"value", "unit"}. */
char *display_score(const cJSON *score);

/* "M = 33, N = 1,025", from {"M": 33, "N": 1025}. */
char *display_sizes(const cJSON *sizes);

/* "[1, -2.5, 3]", from an array of numbers. */
char *display_values(const cJSON *values);

/* A submission's "progress" member: {"stage", "case", "done", "total"}. */
cJSON *display_progress_json(const struct progress *progress);

/* What an unfinished submission is doing: "Queued, number 3 in line", "Testing tail (4 of 14)". */
char *display_progress(const cJSON *submission);

/* "2 of 14", and the owner's best if that is another submission; NULL if it has no rank. */
char *display_rank(const cJSON *submission);

/* "2026-01-31 09:30 UTC", from a time as the API gives it. */
char *display_time(const char *time);

/* "Wrong answer", or "Accepted, with 2 warnings". */
char *display_headline(const cJSON *result);

/* The summary of each problem, in an array. */
cJSON *display_problems(const struct library *library);

/* A result (docs/results.md) with each figure as text. What it lacks is left out:
 *   "verdict", "title", "warned", "message", "device", "fallback", "score",
 *   "compiler_output", "stdout",
 *   "cases": [{"name", "sizes", "verdict", "title", "run"}],
 *   "failure": {"name", "sizes", "summary",
 *               "elements": [{"element", "expected", "actual", "note"}]},
 *   "diagnostics": [{"place", "line", "kind", "severity", "message",
 *                    "other_place", "other_line", "other_message"}],
 * and what speed.h and kernels.h describe. The diagnostics keep their order. */
cJSON *display_result(const cJSON *result, const char *file_name);

/* Adds one of the strings above, or any other from the heap, to a view, and frees it. */
void display_add(cJSON *view, const char *key, char *string);

/* Whether a leaderboard's entry is ahead of its par; false if it has none. */
bool display_beats_par(const cJSON *board, const cJSON *entry);

/* Whether the two sides of a rejudge's change are of different timing models. */
bool display_changes_model(const cJSON *change);
