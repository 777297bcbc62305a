/* A GPU says little of why a kernel failed, so its result is followed up on the emulator. */
#pragma once

#include "runner/grading/grading.h"

bool second_opinion_is_wanted(const struct job *job, const struct grading_outcome *on_gpu);

/* Adds what the emulator finds to a GPU's result: the cause of a failure, or the profile and the
 * hints if the job asks for them. It never changes the verdict. */
void second_opinion_add(struct process_set *emulator, const struct job *job,
                        struct progress_listener listener, const struct grading_outcome *on_gpu);
