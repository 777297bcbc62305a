/* The executor's process: answers the grader's requests. */
#include "runner/executor/control.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/message.h"
#include "runner/executor/commands.h"
#include "runner/executor/emulated.h"
#include "runner/gpu/backend.h"
#include "runner/gpu/driver.h"

#include <stdio.h>

static void announce_clock_start(void)
{
    static const struct executor_report starting = {.done = false};

    message_send_record(EXECUTOR_CONTROL, &starting, sizeof starting, -1);
}

static bool open_device(struct executor *executor, bool on_gpu,
                        const struct executor_request *request, struct fault *fault)
{
    if (request->one_queue)
        driver_prefer_one_queue();
    if (!(on_gpu ? gpu_backend_create : emulated_backend_create)(&executor->backend, fault))
        return false;

    executor->backend->on_clock_start = announce_clock_start;
    executor->heap.backend = executor->backend;
    executor->recording.backend = executor->backend;
    return true;
}

static bool read_image(int descriptor, uint64_t bytes, struct text *out)
{
    *out = (struct text){xcalloc(bytes + 1, 1), bytes, bytes + 1};
    return descriptor_read(descriptor, out->data, bytes);
}

static bool load(struct backend *backend, const struct executor_request *request, int descriptor,
                 struct fault *fault)
{
    /* Static, because a back end may keep pointers into them. */
    static struct text module;
    static struct text extra;

    if (!read_image(descriptor, request->bytes, &module) ||
        !read_image(descriptor, request->extra_bytes, &extra))
        return fail_fault(fault, FAULT_JUDGE, "The executor cannot read the compiled kernels.");
    return backend->calls->load(backend, &module, &extra, fault);
}

static void place_buffers(struct backend *backend, const struct executor_request *request)
{
    region_remove_kind(&backend->memory, REGION_INPUT);
    region_remove_kind(&backend->memory, REGION_OUTPUT);

    for (uint32_t i = 0; i < request->buffer_count; i++) {
        struct region region = request->buffers[i];

        region.host = backend->calls->host_address(backend, region.address);
        region_add(&backend->memory, &region);
    }
}

static bool run_guest(struct executor *executor, const struct executor_request *request,
                      struct fault *fault)
{
    struct backend *backend = executor->backend;

    executor->warning = (struct fault){0};
    executor->has_race = false;
    executor->reveals = 0;
    channel_begin_call(&executor->channel, request->settings.time_limit);
    place_buffers(backend, request);
    if (!backend->calls->begin_call(backend, &request->settings, fault) ||
        !heap_begin_call(&executor->heap, fault))
        return false;

    if (request->kind == REQUEST_CALL &&
        !channel_write(&executor->channel, &request->call, sizeof request->call, fault))
        return false;
    return commands_serve(executor, fault);
}

static void take_insights(const struct executor *executor, struct insights *insights)
{
    executor->backend->calls->take_insights(executor->backend, insights);
    if (executor->has_race)
        insights_add(insights, &executor->race);
}

static void carry_out(struct executor *executor, const struct executor_request *request,
                      int descriptor, struct executor_report *report, struct insights *insights)
{
    struct backend *backend = executor->backend;

    if (request->kind == REQUEST_MAP) {
        backend->calls->map_arguments(backend, descriptor, request->bytes, &report->fault);
    } else if (request->kind == REQUEST_UNMAP) {
        backend->calls->unmap_arguments(backend, request->bytes, &report->fault);
    } else if (request->kind == REQUEST_LOAD) {
        load(backend, request, descriptor, &report->fault);
    } else if (request->kind == REQUEST_TRACE) {
        report->has_insights = backend->calls->trace != NULL;
        if (report->has_insights)
            backend->calls->trace(backend, request->address, insights);
    } else {
        uint64_t held_before = executor->heap.in_use;

        run_guest(executor, request, &report->fault);
        report->measured = backend->measured;
        report->guest_closed = executor->channel.closed;
        report->heap_running_out = executor->heap.in_use > held_before &&
                                   executor->heap.in_use > backend->facts.heap_bytes / 2;
        report->heap_grew = executor->heap.mapped > HEAP_STEP;
        report->reveals = executor->reveals;
        report->warning = executor->warning;
        report->has_insights = request->kind == REQUEST_CALL && backend->calls->take_insights;
        if (report->has_insights)
            take_insights(executor, insights);
    }
}

static bool send_report(const struct executor_report *report, const struct insights *insights,
                        const struct survey *survey)
{
    fflush(stdout);
    return message_send_record(EXECUTOR_CONTROL, report, sizeof *report, -1) &&
           (!report->has_insights ||
            message_send_record(EXECUTOR_CONTROL, insights, sizeof *insights, -1)) &&
           (!report->has_survey ||
            message_send_record(EXECUTOR_CONTROL, survey, sizeof *survey, -1));
}

int executor_main(bool on_gpu)
{
    static struct executor executor = {.channel.socket = EXECUTOR_GUEST};
    static struct insights insights;
    static struct survey survey;
    struct executor_report report = {.done = true};
    struct executor_request request;

    if (on_gpu)
        driver_load();

    for (;;) {
        AUTO_CLOSE int descriptor = -1;

        if (!message_receive_record(EXECUTOR_CONTROL, &request, sizeof request, &descriptor))
            return EXIT_SUCCESS;

        report.has_insights = false;
        if (request.kind == REQUEST_OPEN)
            open_device(&executor, on_gpu, &request, &report.fault);
        else if (!executor.backend)
            return EXIT_FAILURE;
        else if (report.fault.kind == FAULT_NONE)
            carry_out(&executor, &request, descriptor, &report, &insights);

        report.has_survey = request.settings.is_surveyed && report.fault.kind == FAULT_NONE &&
                            executor.backend->calls->take_survey(executor.backend, &survey);
        if (!send_report(&report, &insights, &survey))
            return EXIT_FAILURE;
    }
}
