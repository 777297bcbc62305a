#include "runner/grading/match.h"

#include "base/file.h"
#include "runner/grading/rounds.h"
#include "runner/referee/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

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
static bool start_processes(struct compiler *compiler, struct match *match, struct fault *fault)
{
    struct error err;

    if (!compiler_prepare(compiler, &err))
        return fail_fault(fault, FAULT_JUDGE, "The judge %s", err.message);

    return check_room(&compiler->device, match->problem, fault) &&
           referee_start(match->problem, compiler->device.kind,
                         compiler->support.referee_kernels.data, &match->referee, fault) &&
           instance_start(compiler, &match->instances[SIDE_SUBMISSION], fault) &&
           instance_start(compiler, &match->instances[SIDE_REFERENCE], fault);
}

static bool compile_both(const struct compiler *compiler, const struct job *job,
                         struct match *match, struct executable programs[SIDE_COUNT],
                         struct fault *fault)
{
    const struct problem *problem = job->problem;
    bool compiled = compile_program(compiler, job->source, &problem->signature,
                                    &programs[SIDE_SUBMISSION], fault);

    result_add_compiled(&match->result, &programs[SIDE_SUBMISSION], job);
    return compiled && (compile_program(compiler, problem->reference, &problem->signature,
                                        &programs[SIDE_REFERENCE], fault) ||
                        fail_reference(problem, fault));
}

/* One grading at a time runs kernels, among all the judges that share the cache. */
static bool take_turn_on_gpu(const struct compiler *compiler, int *lock, struct fault *fault)
{
    if (compiler->device.kind != DEVICE_GPU)
        return true;

    AUTO_FREE char *path = xformat("%s/gpu.lock", compiler->cache->root);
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

struct match_outcome match_run(struct compiler *compiler, const struct job *job,
                               struct progress_listener listener)
{
    struct match match = {
        .problem = job->problem, .device = &compiler->device, .listener = listener};
    struct executable programs[SIDE_COUNT] = {0};
    struct fault fault = {0};
    AUTO_CLOSE int gpu_lock = -1;

    result_begin(&match.result);
    match_report(&match, "compiling", "", 0, 0);
    if (start_processes(compiler, &match, &fault) &&
        compile_both(compiler, job, &match, programs, &fault) &&
        take_turn_on_gpu(compiler, &gpu_lock, &fault) && load_both(&match, programs, &fault))
        match_play(&match, &fault);

    for (int side = 0; side < SIDE_COUNT; side++) {
        instance_stop(match.instances[side]);
        executable_free(&programs[side]);
    }
    referee_stop(match.referee);

    AUTO_FREE char *context = match.context;
    cJSON *result =
        result_finish(&match.result, job->problem->id, &compiler->device, &fault, context);
    return (struct match_outcome){result, fault.kind, match.failed_case};
}
