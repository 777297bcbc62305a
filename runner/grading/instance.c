#include "runner/grading/instance.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/message.h"
#include "runner/executor/control.h"
#include "runner/grading/arguments.h"
#include "runner/grading/confinement.h"
#include "runner/grading/guest_exit.h"
#include "runner/grading/host_lines.h"
#include "runner/problem/layout.h"

#include <sys/socket.h>

#define SET_UP_SECONDS 120
#define EXIT_SECONDS 2

/* Host code that only launches needs milliseconds. */
#define PLAN_SECONDS 2.0

/* The executor names an overrun of the host code's, so it is given a moment to be first. */
#define GRACE_SECONDS 0.5

/* The step budget is the emulator's limit. Wall time only backs it up, on a busy machine too. */
#define EMULATOR_PATIENCE 10

#define RUN_FAILED "The judge could not run the program"

struct instance {
    const struct compiler *compiler;
    struct capture printed;
    struct sandbox *executor;
    struct sandbox *guest;
    char *program; /* the path of the guest, once it is loaded */
    struct host_lines lines;
    struct insights insights;
    struct survey survey;
    struct emulation emulation;
    int control;
    int guest_end; /* of the channel, until the guest takes it */
    bool is_open;
    bool heap_grew;
};

static bool start_executor(struct instance *instance, struct error *err)
{
    int control[2];
    int channel[2];

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, control) != 0)
        return fail_errno(err, "cannot make a socket pair");
    AUTO_CLOSE int far_control = control[1];
    instance->control = control[0];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
        return fail_errno(err, "cannot make a socket pair");
    AUTO_CLOSE int far_channel = channel[1];
    instance->guest_end = channel[0];

    return confine_executor(instance->compiler->toolkit->sandbox, &instance->compiler->device,
                            far_control, far_channel, instance->printed.writer, &instance->executor,
                            err);
}

bool instance_start(const struct compiler *compiler, struct instance **out, struct fault *fault)
{
    struct instance *instance = xcalloc(1, sizeof *instance);
    struct error err;

    *instance = (struct instance){.compiler = compiler, .control = -1, .guest_end = -1};
    if (!capture_open(&instance->printed, PRINTED_KEPT, PRINTED_ALLOWED, &err) ||
        !start_executor(instance, &err)) {
        instance_stop(instance);
        return fail_judge(fault, RUN_FAILED, &err);
    }

    *out = instance;
    return true;
}

void instance_stop(struct instance *instance)
{
    if (!instance)
        return;

    sandbox_finish(instance->guest);
    sandbox_finish(instance->executor);
    descriptor_close(&instance->control);
    descriptor_close(&instance->guest_end);
    capture_close(&instance->printed);
    free(instance->program);
    free(instance);
}

bool instance_is_worth_keeping(const struct instance *instance)
{
    return !instance->heap_grew && !descriptor_is_ready(instance->control, 0) &&
           !(instance->guest && descriptor_is_ready(sandbox_end_descriptor(instance->guest), 0));
}

bool instance_is_open(const struct instance *instance)
{
    return instance->is_open;
}

bool instance_is_loaded(const struct instance *instance)
{
    return instance->guest != NULL;
}

const struct capture *instance_printed(const struct instance *instance)
{
    return &instance->printed;
}

struct emulation *instance_emulation(struct instance *instance)
{
    return &instance->emulation;
}

/* The line of the user's file at a place in the host code, or 0. It also works after a fault. */
static uint32_t line_of(struct instance *instance, const struct host_site *site)
{
    if (!instance->program)
        return 0;
    return host_lines_find(&instance->lines, instance->compiler->toolkit, instance->program, site);
}

void instance_find_note_lines(struct instance *instance, struct insights *insights,
                              bool call_failed)
{
    for (uint32_t i = 0; i < insights->note_count; i++) {
        struct note *note = &insights->notes[i];

        if (note_is_suspicion(note->kind) && !call_failed)
            continue;
        if (note->line == 0)
            note->line = line_of(instance, &note->site);
        if (note->other_line == 0)
            note->other_line = line_of(instance, &note->other_site);
    }
}

/* A fault of the judge's is shown even for a hidden case, so it gets no line of the guest's
 * choosing. */
static void find_lines(struct instance *instance, struct fault *fault)
{
    if (fault->kind == FAULT_NONE || fault->kind == FAULT_JUDGE)
        return;

    if (fault->line == 0)
        fault->line = line_of(instance, &fault->site);
}

/* Takes the sandbox, once its program has ended or has had the time to. */
static struct sandbox_exit await_exit(struct instance *instance, struct sandbox **sandbox)
{
    capture_wait(&instance->printed, sandbox_end_descriptor(*sandbox),
                 clock_seconds() + EXIT_SECONDS);

    struct sandbox_exit exit = sandbox_finish(*sandbox);
    *sandbox = NULL;
    return exit;
}

static bool fail_without_executor(struct instance *instance, struct fault *fault)
{
    struct sandbox_exit exit = await_exit(instance, &instance->executor);

    if (exit.out_of_memory)
        return fail_fault(fault, FAULT_MEMORY,
                          "The kernels need more memory than the judge allows.");
    return fail_fault(fault, FAULT_JUDGE, "The executor %s, with status %d. %.500s",
                      exit.started ? "died" : "did not start", exit.status,
                      instance->guest ? "" : text_string(&instance->printed.text));
}

static bool runs_guest(const struct executor_request *request)
{
    return request->kind == REQUEST_START || request->kind == REQUEST_CALL;
}

static bool fail_waiting(const struct executor_request *request, enum wait_result waited,
                         struct fault *fault)
{
    if (waited == WAIT_FLOODED)
        return fail_fault(
            fault, FAULT_OUTPUT,
            "It printed more than %s in one call. Print less, such as from one thread "
            "only.",
            bytes_label(PRINTED_ALLOWED).text);
    if (!runs_guest(request))
        return fail_fault(fault, FAULT_JUDGE, "The executor did not start within %d s.",
                          SET_UP_SECONDS);
    return fail_fault(
        fault, FAULT_TIME,
        "It did not finish within %g s. Look for an endless loop in a kernel or around "
        "a launch, or a barrier that not every thread reaches.",
        request->settings.time_limit);
}

static double patience_for(const struct instance *instance, const struct executor_request *request)
{
    double limit = request->settings.time_limit;

    if (!runs_guest(request))
        return SET_UP_SECONDS;
    return GRACE_SECONDS +
           (instance->compiler->device.kind == DEVICE_GPU ? limit : limit * EMULATOR_PATIENCE);
}

static bool receive(struct instance *instance, void *record, size_t size)
{
    return capture_wait(&instance->printed, instance->control, clock_seconds() + SET_UP_SECONDS) ==
               WAIT_READY &&
           message_receive_record(instance->control, record, size, NULL);
}

static bool accept_notes(struct note *notes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        notes[i].message[sizeof notes[i].message - 1] = '\0';
        if (notes[i].kind >= NOTE_KIND_COUNT)
            return false;
    }
    return true;
}

static bool accept_forecast(struct forecast *forecast)
{
    if (!isfinite(forecast->us) || forecast->us < 0 || forecast->row_count > FORECAST_ROW_LIMIT ||
        forecast->hint_count > FORECAST_HINT_LIMIT)
        return false;

    for (uint32_t i = 0; i < forecast->row_count; i++) {
        struct launch_row *row = &forecast->rows[i];

        row->kernel[sizeof row->kernel - 1] = '\0';
        if ((unsigned)row->bound >= BOUND_COUNT ||
            (unsigned)row->occupancy_limit >= OCCUPANCY_LIMIT_COUNT)
            return false;
    }
    return accept_notes(forecast->hints, forecast->hint_count);
}

static bool receive_insights(struct instance *instance)
{
    struct insights *insights = &instance->insights;

    return receive(instance, insights, sizeof *insights) && insights->note_count <= NOTE_LIMIT &&
           insights->line_count <= PROFILE_LIMIT &&
           accept_notes(insights->notes, insights->note_count) &&
           accept_forecast(&insights->forecast);
}

static bool accept_report(struct instance *instance, struct executor_report *report,
                          struct call_outcome *outcome, struct fault *fault)
{
    fault_sanitize(&report->fault);
    fault_sanitize(&report->warning);
    outcome->measured = report->measured;
    outcome->heap_running_out = report->heap_running_out != 0;
    outcome->reveals = report->reveals;
    outcome->warning = report->warning;
    instance->heap_grew |= report->heap_grew != 0;

    if (report->has_insights && !receive_insights(instance))
        return fail_without_executor(instance, fault);
    outcome->insights = report->has_insights ? &instance->insights : NULL;

    if (report->has_survey && !receive(instance, &instance->survey, sizeof instance->survey))
        return fail_without_executor(instance, fault);
    outcome->survey = report->has_survey ? &instance->survey : NULL;

    find_lines(instance, &outcome->warning);
    if (report->fault.kind == FAULT_NONE)
        return true;

    *fault = report->fault;
    if (report->guest_closed && instance->guest)
        guest_exit_explain(await_exit(instance, &instance->guest),
                           text_string(&instance->printed.text), fault);

    fault->site = report->fault.site;
    find_lines(instance, fault);
    return false;
}

static bool exchange(struct instance *instance, const struct executor_request *request,
                     int descriptor, struct call_outcome *outcome, struct fault *fault)
{
    double started = clock_seconds();
    double deadline = started + patience_for(instance, request);
    double clock_started = 0;
    struct executor_report report = {0};

    *outcome = (struct call_outcome){0};
    if (!message_send_record(instance->control, request, sizeof *request, descriptor))
        return fail_without_executor(instance, fault);

    while (!report.done) {
        enum wait_result waited = capture_wait(&instance->printed, instance->control, deadline);
        double now = clock_seconds();

        outcome->wall_seconds = now - started;
        if (waited != WAIT_READY || now > deadline + GRACE_SECONDS)
            return fail_waiting(request, waited, fault);
        if (!message_receive_record(instance->control, &report, sizeof report, NULL))
            return fail_without_executor(instance, fault);

        if (!report.done && clock_started == 0)
            clock_started = now;
        outcome->clock_seconds = now - (clock_started > 0 ? clock_started : started);
    }
    return accept_report(instance, &report, outcome, fault);
}

bool instance_open(struct instance *instance, bool one_queue, struct fault *fault)
{
    struct executor_request request = {.kind = REQUEST_OPEN, .one_queue = one_queue};
    struct call_outcome outcome;

    instance->is_open = instance->is_open || exchange(instance, &request, -1, &outcome, fault);
    return instance->is_open;
}

bool instance_unmap(struct instance *instance, uint64_t bytes, struct fault *fault)
{
    struct executor_request request = {.kind = REQUEST_UNMAP, .bytes = bytes};
    struct call_outcome outcome;

    return exchange(instance, &request, -1, &outcome, fault);
}

bool instance_map(struct instance *instance, int buffers, uint64_t bytes, struct fault *fault)
{
    struct executor_request request = {.kind = REQUEST_MAP, .bytes = bytes};
    struct call_outcome outcome;

    return exchange(instance, &request, buffers, &outcome, fault);
}

/* The executor gets a copy, so that it holds nothing that leads back to the cache. */
static bool load_module(struct instance *instance, const struct executable *program,
                        struct fault *fault)
{
    bool on_gpu = instance->compiler->device.kind == DEVICE_GPU;
    const struct text *module = on_gpu ? &program->cubin : &program->ptx;
    const struct text *extra =
        on_gpu ? &instance->compiler->support.timing_kernels : &program->cubin;
    struct executor_request request = {REQUEST_LOAD, module->length, extra->length};
    AUTO_TEXT struct text both = {0};
    AUTO_CLOSE int images = -1;
    struct call_outcome outcome;
    struct error err;

    text_add_bytes(&both, text_string(module), module->length);
    text_add_bytes(&both, text_string(extra), extra->length);
    if (!descriptor_holding(&both, &images, &err))
        return fail_judge(fault, RUN_FAILED, &err);
    return exchange(instance, &request, images, &outcome, fault);
}

bool instance_load(struct instance *instance, const struct executable *program, double time_limit,
                   struct fault *fault)
{
    struct executor_request request = {.kind = REQUEST_START, .settings.time_limit = time_limit};
    struct call_outcome outcome;
    struct error err;

    if (!guest_check_size(program->guest, fault) || !load_module(instance, program, fault))
        return false;
    if (!confine_guest(instance->compiler->toolkit->sandbox, program->guest, instance->guest_end,
                       instance->printed.writer, &instance->guest, &err))
        return fail_judge(fault, RUN_FAILED, &err);

    instance->program = xstrdup(program->guest);
    descriptor_close(&instance->guest_end);
    return exchange(instance, &request, -1, &outcome, fault);
}

static bool call(struct instance *instance, struct executor_request *request,
                 struct call_outcome *outcome, struct fault *fault)
{
    request->settings.step_limit = instance->emulation.step_limit;
    request->settings.variation = instance->emulation.variation;
    capture_clear(&instance->printed);
    if (!exchange(instance, request, -1, outcome, fault))
        return false;

    instance->emulation.steps += outcome->measured.steps;
    return true;
}

bool instance_call_routine(struct instance *instance, const struct problem *problem,
                           const struct problem_case *test_case, enum routine routine,
                           double time_limit, struct fault *fault)
{
    struct executor_request request = {.kind = REQUEST_CALL,
                                       .settings = {time_limit, .is_trusted = true}};
    struct call_outcome outcome;

    arguments_describe(problem, test_case, routine, &request);
    return call(instance, &request, &outcome, fault);
}

bool instance_call(struct instance *instance, const struct problem *problem,
                   const struct problem_case *test_case, double time_limit,
                   struct call_outcome *outcome, struct fault *fault)
{
    struct executor_request request = {.kind = REQUEST_CALL,
                                       .settings = {time_limit, test_case->ranked}};
    const struct problem_case *target = instance->emulation.target;
    double before = 0;
    double after = 0;
    struct error err;

    arguments_describe(problem, test_case, ROUTINE_SOLVE, &request);
    if (!target)
        return call(instance, &request, outcome, fault);

    request.settings.purpose = CALL_RANKED;
    request.settings.has_target = target != test_case;
    request.settings.target = arguments_sizes(problem, target);

    /* A guest that has died is the exchange's to explain. */
    sandbox_processor_seconds(instance->guest, &before, &err);
    if (!call(instance, &request, outcome, fault))
        return false;
    if (!sandbox_processor_seconds(instance->guest, &after, &err))
        return fail_fault(fault, FAULT_CRASH, "The host code ended after solve had returned.");

    outcome->host_seconds = after - before;
    return true;
}

/* 0 if the guest has ended. */
static double guest_seconds(const struct instance *instance)
{
    double seconds = 0;
    struct error ignored;

    sandbox_processor_seconds(instance->guest, &seconds, &ignored);
    return seconds;
}

bool instance_plan(struct instance *instance, const struct problem *problem,
                   const struct problem_case *target, enum call_purpose purpose,
                   struct call_outcome *outcome, struct fault *fault)
{
    struct executor_request request = {.kind = REQUEST_CALL,
                                       .settings = {PLAN_SECONDS, .purpose = purpose}};

    arguments_describe(problem, target, ROUTINE_SOLVE, &request);
    capture_clear(&instance->printed);

    double before = guest_seconds(instance);
    bool followed = exchange(instance, &request, -1, outcome, fault);

    outcome->host_seconds = followed ? fmax(guest_seconds(instance) - before, 0) : 0;
    return followed;
}

bool instance_survey(struct instance *instance, const struct problem *problem,
                     const struct problem_case *test_case, double time_limit,
                     struct call_outcome *outcome, struct fault *fault)
{
    struct executor_request request = {
        .kind = REQUEST_CALL,
        .settings = {time_limit, .timed = true, .is_surveyed = true},
    };

    arguments_describe(problem, test_case, ROUTINE_SOLVE, &request);
    return call(instance, &request, outcome, fault);
}

void instance_trace(struct instance *instance, const struct problem *problem,
                    const struct problem_case *test_case, size_t parameter, uint64_t element,
                    struct insights *insights)
{
    struct executor_request request = {
        .kind = REQUEST_TRACE,
        .address = DEVICE_MEMORY_BASE + layout_of_case(problem, test_case).offsets[parameter] +
                   element * element_size(problem->signature.parameters[parameter].type),
    };
    struct call_outcome outcome;
    struct fault ignored;

    if (!exchange(instance, &request, -1, &outcome, &ignored) || !outcome.insights)
        return;
    for (uint32_t i = 0; i < outcome.insights->note_count; i++)
        insights_add(insights, &outcome.insights->notes[i]);
}
