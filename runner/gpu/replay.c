#include "runner/gpu/replay.h"

#include "runner/gpu/status.h"

static const char action[] = "replay the recorded work";

bool replayer_begin_call(struct replayer *replayer, const struct call_settings *settings,
                         struct fault *fault)
{
    bool timed = settings->timed;

    if (replayer->plan)
        driver.plan_destroy(replayer->plan);

    replayer->plan = NULL;
    replayer->timed = timed;
    replayer->clock_running = false;
    replayer->needs_clock = !settings->is_trusted;
    replayer->streams.surveyor = settings->is_surveyed ? &replayer->surveyor : NULL;
    return !timed || (gpu_check(stopwatch_renew(&replayer->watch), "set up the timer", fault) &&
                      gpu_check(stopwatch_take_buffer(&replayer->watch),
                                "allocate the buffer that evicts L2", fault));
}

/* Leaves the plan on the device, so that none of this is timed. */
static bool make_plan(struct replayer *replayer, const struct operation *operations, size_t count,
                      struct fault *fault)
{
    struct gpu_graph *graph;

    if (!streams_capture(&replayer->streams, operations, count, &graph, fault))
        return false;

    int status = driver.plan_create(&replayer->plan, graph, 0);
    driver.graph_destroy(graph);
    if (!status)
        status = driver.plan_upload(replayer->plan, NULL);
    return gpu_check_launch(status ? status : driver.synchronize(), "a kernel", fault);
}

/* Begins the lap, with the operations behind its hold. */
static bool hold(struct replayer *replayer, const struct operation *operations, size_t count,
                 struct fault *fault)
{
    struct stopwatch *watch = &replayer->watch;

    if (count > 0 && !make_plan(replayer, operations, count, fault))
        return false;
    if (replayer->timed && !gpu_check(stopwatch_evict(watch), action, fault))
        return false;
    return gpu_check(stopwatch_arm(watch), action, fault) &&
           (count == 0 ||
            gpu_check_launch(driver.plan_launch(replayer->plan, NULL), "a kernel", fault));
}

static bool release(struct replayer *replayer, const struct backend *backend, struct fault *fault)
{
    if (replayer->clock_running)
        return true;

    backend->on_clock_start();
    replayer->clock_running = true;
    return gpu_check(stopwatch_release(&replayer->watch), action, fault);
}

static bool end_lap(struct replayer *replayer, struct backend *backend, struct fault *fault)
{
    struct lap lap;

    if (!gpu_check(stopwatch_stop(&replayer->watch), action, fault) ||
        !release(replayer, backend, fault) ||
        !gpu_check(stopwatch_read(&replayer->watch, &lap), action, fault))
        return false;

    backend->measured = (struct measurement){lap.us, lap.events_us};
    return true;
}

static bool only_orders(const struct operation *operation)
{
    uint32_t kind = operation->command.kind;

    return kind == COMMAND_SYNCHRONIZE_DEVICE || kind == COMMAND_SYNCHRONIZE_STREAM ||
           kind == COMMAND_SYNCHRONIZE_EVENT;
}

bool replayer_run(struct replayer *replayer, struct backend *backend,
                  const struct operation *operations, size_t count, bool last, struct fault *fault)
{
    /* Every replay ends by waiting for all streams. */
    while (count > 0 && only_orders(&operations[count - 1]))
        count--;

    if (!replayer->needs_clock)
        return (count == 0 || streams_enqueue(&replayer->streams, operations, count, fault)) &&
               gpu_check(driver.synchronize(), action, fault);

    if (!replayer->clock_running) {
        if (!hold(replayer, operations, count, fault))
            return false;
    } else if (count > 0 && !streams_enqueue(&replayer->streams, operations, count, fault)) {
        return false;
    }

    if (last)
        return end_lap(replayer, backend, fault);
    return release(replayer, backend, fault) && gpu_check(driver.synchronize(), action, fault);
}
