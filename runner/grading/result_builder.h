/* Fills in a result as a grading goes. */
#pragma once

#include "runner/grading/diagnostics.h"
#include "runner/grading/timing.h"
#include "runner/job/job.h"
#include "runner/referee/mismatch.h"
#include "sandbox/capture.h"

struct result_builder {
    struct result *result;
    const struct job *job;
    const struct problem *problem; /* the job's */

    struct text left_out_text;
    bool has_ranked_profile;
    struct text printed;
    bool printed_cut;
    struct fault last_warning;
    double score_logarithms; /* summed over the ranked sizes */
    size_t score_count;
    size_t hidden_count;

    struct stage_time *stage; /* the current one, or NULL */
    double stage_started;
};

struct result_builder builder_begin(const struct job *job, const struct compiler *compiler);

/* Entering a stage ends the one before. */
void builder_enter_stage(struct result_builder *builder, enum grading_stage stage);
void builder_end_stage(struct result_builder *builder);

void builder_add_compiled(struct result_builder *builder, const struct executable *executable);

/* The warnings of any call, the hints of a ranked one that failed, and the profile of the last that
 * was ranked or failed, or else of the last. */
void builder_add_insights(struct result_builder *builder, const struct problem_case *test_case,
                          const struct insights *insights, bool failed);

/* A call that failed takes the place of earlier output, if there is no room for both. */
void builder_add_printed(struct result_builder *builder, const struct capture *printed,
                         bool failed);

/* Adds it unless it is FAULT_NONE, or there is already one of its kind. */
void builder_add_warning(struct result_builder *builder, const struct fault *warning);

/* `fault` is FAULT_NONE for a case that passed. */
void builder_add_case(struct result_builder *builder, const struct problem_case *test_case,
                      double run_seconds, const struct fault *fault,
                      const struct mismatch *mismatch);

/* One of a GPU's cases that the emulator did not run. */
void builder_add_left_out(struct result_builder *builder, const struct problem_case *one);

/* Only its number and its verdict. */
void builder_add_hidden_case(struct result_builder *builder, const struct fault *fault);

void builder_add_timing(struct result_builder *builder, const struct problem_case *size,
                        const struct card *card, const struct timing *timing);

/* For one of the emulator's ranked sizes, whose work was modelled at the target's. */
void builder_add_estimate(struct result_builder *builder, const struct problem_case *size,
                          const struct problem_case *target, double us);

/* Of a ranked size. They replace those of an earlier one. */
void builder_set_launches(struct result_builder *builder, const struct launch_row *rows,
                          size_t count);

/* Gives the result. `context` leads the fault's message, as in "Case 3 (N = 5)", or is NULL. */
struct result *builder_finish(struct result_builder *builder, const struct device *device,
                              const struct fault *fault, const char *context);
