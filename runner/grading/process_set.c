#include "runner/grading/process_set.h"

#include "base/file.h"
#include "runner/gpu/stopwatch.h"
#include "runner/problem/layout.h"

#include <stdio.h>

bool process_set_create(struct compiler *compiler, struct process_set *out, struct error *err)
{
    *out = (struct process_set){.compiler = compiler, .turn = NO_TURN};

    return compiler->device.kind != DEVICE_GPU ||
           turn_open(TURN_FILE, compiler->device.uuid, &out->turn, err);
}

static void dismiss(struct process_set *processes, enum side side)
{
    instance_stop(processes->instances[side]);
    processes->instances[side] = NULL;
}

static void dismiss_referee(struct process_set *processes)
{
    referee_stop(processes->referee);
    processes->referee = NULL;
}

static void dismiss_all(struct process_set *processes)
{
    dismiss(processes, SIDE_SUBMISSION);
    dismiss(processes, SIDE_REFERENCE);
    dismiss_referee(processes);
}

void process_set_destroy(struct process_set *processes)
{
    struct error ignored;

    if (!processes->compiler)
        return;

    if (processes->referee)
        turn_take(&processes->turn, &ignored);
    dismiss_all(processes);
    turn_close(&processes->turn);
}

/* `version` is the next problem's, or NULL if that is not known. */
static void dismiss_the_unfit(struct process_set *processes, const char *version)
{
    struct instance *reference = processes->instances[SIDE_REFERENCE];

    if (version && reference && instance_is_loaded(reference) &&
        !string_equal(processes->reference_version, version))
        dismiss(processes, SIDE_REFERENCE);

    for (int side = 0; side < SIDE_COUNT; side++) {
        if (processes->instances[side] && !instance_is_worth_keeping(processes->instances[side]))
            dismiss(processes, side);
    }
    if (processes->referee && !referee_is_alive(processes->referee))
        dismiss_referee(processes);
}

/* Needs no turn, as an executor touches no device until it is told to open it. */
static bool start_executors(struct process_set *processes, struct fault *fault)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!processes->instances[side] &&
            !instance_start(processes->compiler, &processes->instances[side], fault))
            return false;
    }
    return true;
}

static bool open_side(struct process_set *processes, enum side side, struct fault *fault)
{
    return instance_open(processes->instances[side],
                         side == SIDE_REFERENCE || !processes->needs_queues, fault);
}

/* In the turn. The executors' sandboxes are built while the referee opens the device. */
static bool assemble(struct process_set *processes, const char *version, struct fault *fault)
{
    struct compiler *compiler = processes->compiler;

    dismiss_the_unfit(processes, version);
    if (!start_executors(processes, fault))
        return false;

    if (!processes->referee &&
        (!referee_start(compiler->device.kind, &compiler->support, &processes->referee, fault) ||
         !referee_open(processes->referee, &compiler->device.card, fault)))
        return false;
    return open_side(processes, SIDE_REFERENCE, fault) &&
           open_side(processes, SIDE_SUBMISSION, fault);
}

bool process_set_warm_up(struct process_set *processes, const struct problem *problem)
{
    struct fault ignored;

    start_executors(processes, &ignored);
    if (!turn_try(&processes->turn))
        return false;

    if (!assemble(processes, problem ? problem->version : NULL, &ignored))
        dismiss_all(processes);
    turn_release(&processes->turn);
    return true;
}

bool process_set_take_turn(struct process_set *processes, struct fault *fault)
{
    struct error err;

    processes->has_turn = turn_take(&processes->turn, &err);
    return processes->has_turn || fail_fault(fault, FAULT_JUDGE, "The judge %s.", err.message);
}

static bool share(struct process_set *processes, enum side side, struct fault *fault)
{
    AUTO_CLOSE int buffers = -1;

    return referee_share(processes->referee, side, &buffers, fault) &&
           instance_map(processes->instances[side], buffers, processes->buffer_bytes, fault);
}

bool process_set_prepare(struct process_set *processes, const struct problem *problem,
                         uint64_t least_bytes, struct fault *fault)
{
    const struct device *device = &processes->compiler->device;
    uint64_t usual_bytes = layout_largest(problem, device->kind);
    uint64_t bytes = least_bytes > usual_bytes ? least_bytes : usual_bytes;
    uint64_t room = SIDE_COUNT * bytes + stopwatch_eviction_bytes(device->cache_bytes);

    if (room > device->memory_bytes)
        return fail_fault(fault, FAULT_JUDGE,
                          "%s needs %s for its buffers and the reference's copy%s, and this device "
                          "has %s.",
                          problem->id, bytes_label(room).text,
                          device->cache_bytes ? " and for evicting L2" : "",
                          bytes_label(device->memory_bytes).text);

    /* An executor that was opened ahead of the compile has one queue. */
    if (processes->needs_queues && processes->instances[SIDE_SUBMISSION] &&
        instance_is_open(processes->instances[SIDE_SUBMISSION]))
        dismiss(processes, SIDE_SUBMISSION);

    if (!assemble(processes, problem->version, fault) ||
        !referee_allocate(processes->referee, problem, bytes, room, fault))
        return false;

    processes->buffer_bytes = bytes;
    snprintf(processes->reference_version, sizeof processes->reference_version, "%s",
             problem->version);
    return share(processes, SIDE_REFERENCE, fault) && share(processes, SIDE_SUBMISSION, fault);
}

bool process_set_replace(struct process_set *processes, enum side side, struct fault *fault)
{
    dismiss(processes, side);
    return instance_start(processes->compiler, &processes->instances[side], fault) &&
           open_side(processes, side, fault) && share(processes, side, fault);
}

void process_set_clear(struct process_set *processes)
{
    bool suspect = processes->suspect;
    struct fault ignored;

    if (!processes->has_turn)
        return;

    /* The submission goes first: a kernel of its may still be running. */
    if (processes->buffer_bytes > 0 && !suspect) {
        dismiss(processes, SIDE_SUBMISSION);
        suspect = !instance_unmap(processes->instances[SIDE_REFERENCE], processes->buffer_bytes,
                                  &ignored) ||
                  !referee_clear(processes->referee, &ignored);
        dismiss_the_unfit(processes, NULL);
    }
    if (suspect)
        dismiss_all(processes);

    processes->buffer_bytes = 0;
    processes->has_turn = processes->suspect = processes->needs_queues = false;
    turn_release(&processes->turn);
}
