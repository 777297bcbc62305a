/* A cgroup that limits the total memory and the tasks of a sandbox, where one can be had: below
 * our own cgroup, or below the delegated cgroup v2 folder that JUDGE_CGROUP names. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/types.h>

/* {0} is no cgroup, which every function accepts. With cgroup v2 the two folders are the same. */
struct cgroup {
    char *memory;
    char *tasks;
};

/* Sets up whichever of the two limits it can. */
void cgroup_create(struct cgroup *cgroup, uint64_t memory_bytes, unsigned tasks);

/* Moves the calling process in. */
bool cgroup_join(const struct cgroup *cgroup, struct error *err);

bool cgroup_ran_out_of_memory(const struct cgroup *cgroup);

/* Its processes must have ended. */
void cgroup_remove(struct cgroup *cgroup);

/* Removes those that a process made and did not live to remove. False while one is still in use. */
bool cgroup_remove_left_by(pid_t owner);
