/* A running program: its executor and its guest, each in a sandbox. One instance serves every call
 * of a grading, and a reference's serves many gradings. After a fault it is fit only for
 * instance_stop. */
#pragma once

#include "base/memory.h"
#include "runner/backend/backend.h"
#include "runner/compile/compile.h"
#include "runner/core/insights.h"
#include "runner/problem/spec.h"

/* Of what one call prints: how much is kept, and how much is allowed. */
#define PRINTED_KEPT (32 * KIB)
#define PRINTED_ALLOWED (256 * KIB)

struct instance;

struct call_outcome {
    struct measurement measured;
    double wall_seconds;  /* of the whole call, by this process's clock */
    double clock_seconds; /* of the part from when the GPU's clock started */
    double host_seconds;  /* of the guest's processor time; measured only for a modelled score */
    uint32_t reveals;     /* how often the host code learnt what the device did */
    bool heap_running_out;
    struct fault warning;
    const struct insights *insights; /* from the emulator, until the next call; or NULL */
    const struct survey *survey;     /* from instance_survey, likewise */
};

/* How the emulator runs an instance's calls, which its owner may change. Zeros give the usual. */
struct emulation {
    uint64_t step_limit; /* a call that takes more ends with FAULT_TIME */
    enum variation variation;
    const struct problem_case *target; /* has the work kept, and modelled at that size */
    uint64_t steps;                    /* to which each call adds its own */
};

/* Starts the executor and returns at once. */
bool instance_start(const struct compiler *compiler, struct instance **out, struct fault *fault);

/* Accepts NULL. */
void instance_stop(struct instance *instance);

/* Has the executor open the device, unless it has. With one queue a GPU opens and closes sooner,
 * but streams may not overlap. */
bool instance_open(struct instance *instance, bool one_queue, struct fault *fault);

/* Whether it can still be used: its processes are alive, and hold little of the device's memory. */
bool instance_is_worth_keeping(const struct instance *instance);

bool instance_is_open(const struct instance *instance);
bool instance_is_loaded(const struct instance *instance);

/* Gives the executor its side's argument buffers, and takes them back. */
bool instance_map(struct instance *instance, int buffers, uint64_t bytes, struct fault *fault);
bool instance_unmap(struct instance *instance, uint64_t bytes, struct fault *fault);

/* Loads the kernels, and runs the guest up to its first call. */
bool instance_load(struct instance *instance, const struct executable *program, double time_limit,
                   struct fault *fault);

/* Calls solve on the buffers as they are. `outcome` is filled after a fault too. */
bool instance_call(struct instance *instance, const struct problem *problem,
                   const struct problem_case *test_case, double time_limit,
                   struct call_outcome *outcome, struct fault *fault);

/* On a GPU: as instance_call at a ranked size, but with the launches timed one by one. */
bool instance_survey(struct instance *instance, const struct problem *problem,
                     const struct problem_case *test_case, double time_limit,
                     struct call_outcome *outcome, struct fault *fault);

/* On the emulator: runs the host code alone at the target's size, with zeros for all that it reads
 * back. If that succeeds, the insights have its reach and, for CALL_PLANNED, the forecast of the
 * kept work there. The instance is then fit only for further plans. */
bool instance_plan(struct instance *instance, const struct problem *problem,
                   const struct problem_case *target, enum call_purpose purpose,
                   struct call_outcome *outcome, struct fault *fault);

/* Calls one of a reference's functions, untimed. */
bool instance_call_routine(struct instance *instance, const struct problem *problem,
                           const struct problem_case *test_case, enum routine routine,
                           double time_limit, struct fault *fault);

struct emulation *instance_emulation(struct instance *instance);

/* On the emulator: adds notes on what wrote an element of an output in the last call, or failed to.
 */
void instance_trace(struct instance *instance, const struct problem *problem,
                    const struct problem_case *test_case, size_t parameter, uint64_t element,
                    struct insights *insights);

/* Turns the notes' sites into lines, but for suspicions that will not be shown. The faults and
 * warnings of the calls above have their lines already. */
void instance_find_note_lines(struct instance *instance, struct insights *insights,
                              bool call_failed);

/* What the last load or call printed. */
const struct capture *instance_printed(const struct instance *instance);
