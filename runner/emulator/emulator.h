/* A PTX interpreter: runs a submission's kernels on the CPU, checks each access, and models the
 * time that a GPU would take. The same PTX and memory always give the same result and counts, on
 * any number of cores. */
#pragma once

#include "base/text.h"
#include "runner/core/fault.h"
#include "runner/core/insights.h"
#include "runner/core/kernel.h"
#include "runner/core/region.h"
#include "runner/core/variation.h"
#include "runner/emulator/decode/dispatch.h"
#include "runner/emulator/ptx/limits.h"
#include "runner/emulator/records/stream.h"
#include "runner/model/sizes.h"

#include <stdio.h>

/* Steps that one core takes in about a second; a time limit becomes a budget through this. */
#define EMULATOR_STEPS_PER_SECOND 400000000ULL

struct emulator;
struct emulator_kernel;

struct emulator_options {
    const char *source_name;     /* lines are reported for the .file whose path ends in this */
    struct region_table *memory; /* borrowed; the caller changes it between launches */
    FILE *output;                /* for device printf */
    enum emulator_dispatch dispatch;
    unsigned threads;         /* cores to spread blocks over; 0 means 1 */
    const struct text *cubin; /* borrowed; what ptxas made of the module, or NULL */
};

/* Reads the module, which is hostile input, and adds its variables to options->memory as
 * REGION_SYMBOL. An instruction that the emulator lacks is no fault until a thread reaches it. */
bool emulator_create(const char *ptx, const struct emulator_options *options, struct emulator **out,
                     struct fault *fault);

/* Frees the variables' bytes, and leaves their regions for the caller to remove. */
void emulator_destroy(struct emulator *emulator);

/* Finds an entry by its mangled name. The kernel lives as long as the emulator. */
bool emulator_find_kernel(struct emulator *emulator, const char *name,
                          struct emulator_kernel **kernel, struct kernel_info *info,
                          struct fault *fault);

/* Finds a __device__ or __constant__ variable by its mangled name. */
bool emulator_find_symbol(const struct emulator *emulator, const char *name, uint64_t *address,
                          uint64_t *size);

/* How many blocks of that size a multiprocessor holds at once. */
uint32_t emulator_occupancy(const struct kernel_info *info, uint32_t threads,
                            uint64_t dynamic_shared_bytes);

/* Forgets what global memory has been through. Trusted code is not checked for races there. */
void emulator_begin_call(struct emulator *emulator, enum variation variation, bool is_trusted);

/* Says what the launches and transfers from now on are for. */
void emulator_set_purpose(struct emulator *emulator, enum call_purpose purpose,
                          const struct call_sizes *sizes);

/* Sets the position of the launches and transfers to come. Those of one position follow each
 * other. */
void emulator_enter(struct emulator *emulator, const struct stream_position *position);

/* The running totals of one call of solve. */
struct emulator_meter {
    uint64_t steps_left; /* running out is FAULT_TIME */
    double us;           /* modelled at the call's own size, for its events */
};

/* Runs a launch whose shape is within the device's limits. `parameters` is laid out as the
 * kernel's info says. A write to a REGION_INPUT is FAULT_CONST_CHANGED. */
bool emulator_launch(struct emulator *emulator, struct emulator_kernel *kernel,
                     const struct launch_shape *shape, const void *parameters,
                     struct emulator_meter *meter, struct fault *fault);

/* In place of emulator_launch, in a call that runs no kernels. */
void emulator_plan_launch(struct emulator *emulator, const struct emulator_kernel *kernel,
                          const struct launch_shape *shape, const void *parameters);

/* Gives what the launches since the last call of this have shown, and forgets it. Also valid after
 * a fault. */
void emulator_take_insights(struct emulator *emulator, struct insights *out);

/* Comes before the caller carries the transfer out. False if it should not, because the variation
 * has writes that race with it come later. */
bool emulator_note_transfer(struct emulator *emulator, const struct transfer *transfer);

/* After a call, gives notes on what last wrote the element at the address, or failed to. */
void emulator_trace(struct emulator *emulator, uint64_t address, struct insights *out);

/* Counts a transfer that is made or planned, and gives its modelled microseconds. */
double emulator_count_transfer(struct emulator *emulator, const struct transfer *transfer);

/* Of the call that has just been planned. It comes before its forecast. */
struct reach emulator_reach(const struct emulator *emulator);

/* Models the last ranked call at the target's sizes, or at its own if that is NULL. `follows_plan`
 * says that the target has just been planned to the end. */
void emulator_forecast(struct emulator *emulator, const struct call_sizes *target,
                       bool follows_plan, struct forecast *out);
