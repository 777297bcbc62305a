/* Counts how often a launch runs each part of its kernel, without running it. The walk follows the
 * first thread of sampled warps through the branches that sizes and indices decide, and skips the
 * middle of long loops. It touches no memory, so it is as quick at one size as at another. */
#pragma once

#include "runner/emulator/program/program.h"
#include "runner/model/work.h"

/* Sets the task's `walked` and `is_walked`. It takes about `share` steps, and gives up when
 * `steps_left` is used up. */
void walk_launch(const struct program *program, const void *parameters, struct task_record *task,
                 int64_t share, int64_t *steps_left);

/* A bit for each part that the launch's first threads go into, and then one for each in which they
 * are scattered. */
uint32_t walk_reach(const struct program *program, const void *parameters,
                    const struct launch_shape *shape);
