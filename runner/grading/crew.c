#include "runner/grading/crew.h"

#include "base/file.h"
#include "runner/gpu/stopwatch.h"
#include "runner/problem/layout.h"

#include <stdio.h>

bool crew_create(struct compiler *compiler, struct crew *out, struct error *err)
{
    *out = (struct crew){.compiler = compiler, .turn = NO_TURN};

    return compiler->device.kind != DEVICE_GPU ||
           turn_open(TURN_FILE, compiler->device.uuid, &out->turn, err);
}

static void dismiss(struct crew *crew, enum side side)
{
    instance_stop(crew->instances[side]);
    crew->instances[side] = NULL;
}

static void dismiss_referee(struct crew *crew)
{
    referee_stop(crew->referee);
    crew->referee = NULL;
}

static void dismiss_all(struct crew *crew)
{
    dismiss(crew, SIDE_SUBMISSION);
    dismiss(crew, SIDE_REFERENCE);
    dismiss_referee(crew);
}

void crew_destroy(struct crew *crew)
{
    struct error ignored;

    if (!crew->compiler)
        return;

    if (crew->referee)
        turn_take(&crew->turn, &ignored);
    dismiss_all(crew);
    turn_close(&crew->turn);
}

/* `version` is the next problem's, or NULL if that is not known. */
static void dismiss_the_unfit(struct crew *crew, const char *version)
{
    struct instance *reference = crew->instances[SIDE_REFERENCE];

    if (version && reference && instance_is_loaded(reference) &&
        !string_equal(crew->reference_version, version))
        dismiss(crew, SIDE_REFERENCE);

    for (int side = 0; side < SIDE_COUNT; side++) {
        if (crew->instances[side] && !instance_is_worth_keeping(crew->instances[side]))
            dismiss(crew, side);
    }
    if (crew->referee && !referee_is_alive(crew->referee))
        dismiss_referee(crew);
}

/* Needs no turn, as an executor touches no device until it is told to open it. */
static bool start_executors(struct crew *crew, struct fault *fault)
{
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!crew->instances[side] &&
            !instance_start(crew->compiler, &crew->instances[side], fault))
            return false;
    }
    return true;
}

static bool open_side(struct crew *crew, enum side side, struct fault *fault)
{
    return instance_open(crew->instances[side], side == SIDE_REFERENCE || !crew->needs_queues,
                         fault);
}

/* In the turn. The executors' sandboxes are built while the referee opens the device. */
static bool assemble(struct crew *crew, const char *version, struct fault *fault)
{
    struct compiler *compiler = crew->compiler;

    dismiss_the_unfit(crew, version);
    if (!start_executors(crew, fault))
        return false;

    if (!crew->referee &&
        (!referee_start(compiler->device.kind, &compiler->support, &crew->referee, fault) ||
         !referee_open(crew->referee, &compiler->device.card, fault)))
        return false;
    return open_side(crew, SIDE_REFERENCE, fault) && open_side(crew, SIDE_SUBMISSION, fault);
}

bool crew_warm_up(struct crew *crew, const struct problem *problem)
{
    struct fault ignored;

    start_executors(crew, &ignored);
    if (!turn_try(&crew->turn))
        return false;

    if (!assemble(crew, problem ? problem->version : NULL, &ignored))
        dismiss_all(crew);
    turn_release(&crew->turn);
    return true;
}

bool crew_take_turn(struct crew *crew, struct fault *fault)
{
    struct error err;

    crew->has_turn = turn_take(&crew->turn, &err);
    return crew->has_turn || fail_fault(fault, FAULT_JUDGE, "The judge %s.", err.message);
}

static bool share(struct crew *crew, enum side side, struct fault *fault)
{
    AUTO_CLOSE int buffers = -1;

    return referee_share(crew->referee, side, &buffers, fault) &&
           instance_map(crew->instances[side], buffers, crew->buffer_bytes, fault);
}

bool crew_seat(struct crew *crew, const struct problem *problem, uint64_t least_bytes,
               struct fault *fault)
{
    const struct device *device = &crew->compiler->device;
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
    if (crew->needs_queues && crew->instances[SIDE_SUBMISSION] &&
        instance_is_open(crew->instances[SIDE_SUBMISSION]))
        dismiss(crew, SIDE_SUBMISSION);

    if (!assemble(crew, problem->version, fault) ||
        !referee_lay(crew->referee, problem, bytes, room, fault))
        return false;

    crew->buffer_bytes = bytes;
    snprintf(crew->reference_version, sizeof crew->reference_version, "%s", problem->version);
    return share(crew, SIDE_REFERENCE, fault) && share(crew, SIDE_SUBMISSION, fault);
}

bool crew_replace(struct crew *crew, enum side side, struct fault *fault)
{
    dismiss(crew, side);
    return instance_start(crew->compiler, &crew->instances[side], fault) &&
           open_side(crew, side, fault) && share(crew, side, fault);
}

void crew_clear(struct crew *crew)
{
    bool suspect = crew->suspect;
    struct fault ignored;

    if (!crew->has_turn)
        return;

    /* The submission goes first: a kernel of its may still be running. */
    if (crew->buffer_bytes > 0 && !suspect) {
        dismiss(crew, SIDE_SUBMISSION);
        suspect = !instance_unmap(crew->instances[SIDE_REFERENCE], crew->buffer_bytes, &ignored) ||
                  !referee_clear(crew->referee, &ignored);
        dismiss_the_unfit(crew, NULL);
    }
    if (suspect)
        dismiss_all(crew);

    crew->buffer_bytes = 0;
    crew->has_turn = crew->suspect = crew->needs_queues = false;
    turn_release(&crew->turn);
}
