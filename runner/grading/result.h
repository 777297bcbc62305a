/* Builds the result that docs/results.md describes, as a grading goes. */
#pragma once

#include "runner/core/launch_row.h"
#include "runner/grading/diagnostics.h"
#include "runner/grading/timing.h"
#include "runner/job/job.h"
#include "runner/referee/mismatch.h"
#include "sandbox/capture.h"

struct result {
    cJSON *cases;
    cJSON *diagnostics;
    cJSON *timings;
    cJSON *modelled;
    cJSON *launches;
    cJSON *left_out;
    struct text left_out_text;
    bool has_ranked_profile;
    cJSON *estimate; /* these three may be NULL */
    cJSON *profile;
    cJSON *ptx;
    char *compiler_output;
    struct text printed;
    bool printed_cut;
    struct fault last_warning;
    double score_logarithms; /* summed over the ranked sizes */
    size_t score_count;
    size_t hidden_count;

    cJSON *stages;
    const char *stage; /* the current one, or NULL */
    double stage_started;

    const char *problem_version; /* the caller sets these two, if it knows them */
    const char *toolkit;
};

void result_begin(struct result *result);

/* Ends the current stage, and starts the clock of another. `key` must last. */
void result_enter_stage(struct result *result, const char *key);

void result_add_compiled(struct result *result, const struct executable *executable,
                         const struct job *job);

/* The warnings of any call, the hints of a ranked one that failed, and the profile of the last that
 * was ranked or failed, or else of the last. */
void result_add_insights(struct result *result, const struct problem *problem,
                         const struct problem_case *round, const struct insights *insights,
                         bool failed);

/* A call that failed takes the place of earlier output, if there is no room for both. */
void result_add_printed(struct result *result, const struct capture *printed, bool failed);

/* Adds it unless it is FAULT_NONE, or there is already one of its kind. */
void result_add_warning(struct result *result, const struct fault *warning);

/* `fault` is FAULT_NONE for a case that passed. */
void result_add_case(struct result *result, const struct problem *problem,
                     const struct problem_case *round, double run_seconds,
                     const struct fault *fault, const struct mismatch *mismatch);

/* One of a GPU's cases that the emulator did not run. */
void result_add_left_out(struct result *result, const struct problem *problem,
                         const struct problem_case *one);

/* Only its number and its verdict. */
void result_add_hidden_case(struct result *result, const struct fault *fault);

void result_add_timing(struct result *result, const struct problem *problem,
                       const struct problem_case *size, const struct card *card,
                       const struct timing *timing);

/* For one of the emulator's ranked sizes, whose work was modelled at the target's. */
void result_add_estimate(struct result *result, const struct problem *problem,
                         const struct problem_case *size, const struct problem_case *target,
                         double us);

/* Of a ranked size. They replace those of an earlier one. */
void result_set_launches(struct result *result, const struct launch_row *rows, size_t count);

/* Ends the result. `context` leads the fault's message, as in "Case 3 (N = 5)", or is NULL. */
cJSON *result_finish(struct result *result, const char *problem_id, const struct device *device,
                     const struct fault *fault, const char *context);

/* A whole `judge_error` result, for a job that was not graded. */
cJSON *result_of_failure(const char *problem_id, const struct device *device, const char *message);
