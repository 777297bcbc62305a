/* Sets up a grading's processes, and takes them down again. */
#include "runner/grader.h"

#include "base/file.h"
#include "runner/grading/rounds.h"
#include "runner/referee/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

struct grader {
    struct sandbox_host sandbox;
    struct device device;
    struct compiler compiler;
};

static bool ensure_support(struct grader *grader, struct error *err)
{
    struct compiler *compiler = &grader->compiler;

    return support_ensure(&compiler->support, &compiler->toolkit, &compiler->cache, &grader->device,
                          err);
}

static bool prepare_device(struct grader *grader, struct error *err)
{
    const struct toolkit *toolkit = &grader->compiler.toolkit;
    int driver_major = grader->device.driver_version / 1000;

    if (grader->device.kind == DEVICE_GPU && toolkit->major > driver_major)
        return fail_system(
            err,
            "the NVIDIA driver runs code of CUDA %d, and nvcc is version %s; upgrade "
            "the driver, or set JUDGE_NVCC to an older nvcc",
            driver_major, toolkit->version);
    return ensure_support(grader, err);
}

static bool set_up(struct grader *grader, enum device_choice choice, struct error *err)
{
    struct compiler *compiler = &grader->compiler;

    compiler->device = &grader->device;
    if (!sandbox_detect(&grader->sandbox, err) || !cache_open(&compiler->cache, err))
        return false;
    if (!toolkit_find(&grader->sandbox, &compiler->toolkit, err))
        return fail_system(err, "%s. `judge doctor` says what to install", err->message);
    if (!device_select(choice, &grader->device, err))
        return false;
    if (prepare_device(grader, err))
        return true;
    if (choice != DEVICE_CHOICE_AUTO || grader->device.kind != DEVICE_GPU)
        return false;

    /* There is a GPU, but this toolkit cannot serve it. */
    grader->device = device_emulator(err->message);
    support_free(&compiler->support);
    return prepare_device(grader, err);
}

bool grader_create(enum device_choice choice, struct grader **out, struct error *err)
{
    struct grader *grader = xcalloc(1, sizeof *grader);

    if (!set_up(grader, choice, err)) {
        grader_destroy(grader);
        return false;
    }

    *out = grader;
    return true;
}

void grader_destroy(struct grader *grader)
{
    if (!grader)
        return;

    support_free(&grader->compiler.support);
    toolkit_free(&grader->compiler.toolkit);
    cache_close(&grader->compiler.cache);
    free(grader);
}

const struct device *grader_device(const struct grader *grader)
{
    return &grader->device;
}

bool grader_prepare(struct grader *grader, const struct problem *problem, struct error *err)
{
    struct executable program = {0};
    struct fault fault;

    if (!ensure_support(grader, err))
        return false;

    bool compiled = compile_program(&grader->compiler, problem->reference, &problem->signature,
                                    &program, &fault);
    executable_free(&program);
    if (!compiled)
        return fail_input(err, "the reference kernel of %s does not compile%s%s: %s", problem->id,
                          fault.line ? " at line " : "",
                          fault.line ? count_label(fault.line).text : "", fault.message);
    return true;
}

static bool check_room(const struct device *device, const struct problem *problem,
                       struct fault *fault)
{
    uint64_t needed = SIDE_COUNT * layout_largest(problem, device->kind);

    if (needed > device->memory_bytes)
        return fail_fault(fault, FAULT_JUDGE,
                          "The buffers of %s and the reference's copy need %s, and this device has "
                          "%s.",
                          problem->id, bytes_label(needed).text,
                          bytes_label(device->memory_bytes).text);
    return true;
}

/* All three open the device while nvcc runs. */
static bool start_processes(struct grader *grader, struct match *match, struct fault *fault)
{
    const struct compiler *compiler = &grader->compiler;
    struct error err;

    if (!ensure_support(grader, &err))
        return fail_fault(fault, FAULT_JUDGE, "The judge %s", err.message);

    return check_room(&grader->device, match->problem, fault) &&
           referee_start(match->problem, grader->device.kind,
                         compiler->support.referee_kernels.data, &match->referee, fault) &&
           instance_start(compiler, &match->instances[SIDE_SUBMISSION], fault) &&
           instance_start(compiler, &match->instances[SIDE_REFERENCE], fault);
}

static bool compile_both(const struct grader *grader, const struct job *job, struct match *match,
                         struct executable programs[SIDE_COUNT], struct fault *fault)
{
    const struct problem *problem = job->problem;
    bool compiled = compile_program(&grader->compiler, job->source, &problem->signature,
                                    &programs[SIDE_SUBMISSION], fault);

    result_add_compiler_output(&match->result, text_string(&programs[SIDE_SUBMISSION].output),
                               job->file_name);
    return compiled && (compile_program(&grader->compiler, problem->reference, &problem->signature,
                                        &programs[SIDE_REFERENCE], fault) ||
                        fail_reference(problem, fault));
}

/* One grading at a time runs kernels, among all the judges that share the cache. */
static bool take_turn_on_gpu(const struct grader *grader, int *lock, struct fault *fault)
{
    if (grader->device.kind != DEVICE_GPU)
        return true;

    AUTO_FREE char *path = xformat("%s/gpu.lock", grader->compiler.cache.root);
    *lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (*lock < 0 || TEMP_FAILURE_RETRY(flock(*lock, LOCK_EX)) != 0)
        return fail_fault(fault, FAULT_JUDGE, "The judge cannot lock the GPU: %m.");
    return true;
}

static bool load_side(struct match *match, enum side side, const struct executable *program,
                      double time_limit, struct fault *fault)
{
    struct instance *instance = match->instances[side];
    AUTO_CLOSE int buffers = -1;

    return referee_share(match->referee, side, &buffers, fault) &&
           instance_map(instance, buffers, layout_largest(match->problem, match->device->kind),
                        fault) &&
           instance_load(instance, program, time_limit, fault);
}

static bool load_both(struct match *match, const struct executable programs[SIDE_COUNT],
                      struct fault *fault)
{
    const struct problem *problem = match->problem;

    if (!load_side(match, SIDE_REFERENCE, &programs[SIDE_REFERENCE], REFERENCE_SECONDS, fault))
        return fail_reference(problem, fault);

    bool loaded =
        load_side(match, SIDE_SUBMISSION, &programs[SIDE_SUBMISSION], problem->time_limit, fault);
    result_add_printed(&match->result, instance_printed(match->instances[SIDE_SUBMISSION]),
                       !loaded);
    if (!loaded && fault->kind != FAULT_JUDGE)
        match->context = xstrdup("Before solve was called");
    return loaded;
}

cJSON *grader_run(struct grader *grader, const struct job *job, struct progress_listener listener)
{
    struct match match = {.problem = job->problem, .device = &grader->device, .listener = listener};
    struct executable programs[SIDE_COUNT] = {0};
    struct fault fault = {0};
    AUTO_CLOSE int gpu_lock = -1;

    result_begin(&match.result);
    match_report(&match, "compiling", "", 0, 0);
    if (start_processes(grader, &match, &fault) &&
        compile_both(grader, job, &match, programs, &fault) &&
        take_turn_on_gpu(grader, &gpu_lock, &fault) && load_both(&match, programs, &fault))
        match_play(&match, &fault);

    for (int side = 0; side < SIDE_COUNT; side++) {
        instance_stop(match.instances[side]);
        executable_free(&programs[side]);
    }
    referee_stop(match.referee);

    AUTO_FREE char *context = match.context;
    return result_finish(&match.result, job->problem->id, &grader->device, &fault, context);
}
