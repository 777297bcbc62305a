#include "runner/worker/grader.h"

#include "base/memory.h"
#include "runner/audit/audit.h"
#include "runner/compile/disassembler.h"
#include "runner/gpu/probe.h"
#include "runner/grading/second_opinion.h"
#include "runner/grading/sibling.h"
#include "sandbox/reaper.h"

struct grader {
    struct sandbox_host sandbox;
    struct toolkit toolkit;
    struct cache cache;
    struct compiler compiler;
    struct compiler for_emulator; /* to follow up a GPU's results */
    struct process_set processes;
    struct process_set emulator_processes;
};

static bool prepare_device(struct compiler *compiler, struct error *err)
{
    int driver_major = compiler->device.driver_version / 1000;

    if (compiler->device.kind == DEVICE_GPU && compiler->toolkit->major > driver_major)
        return fail_system(
            err,
            "the NVIDIA driver runs code of CUDA %d, and nvcc is version %s; upgrade "
            "the driver, or set JUDGE_NVCC to an older nvcc",
            driver_major, compiler->toolkit->version);
    return compiler_prepare(compiler, err);
}

static bool set_up(struct grader *grader, enum device_choice choice, struct error *err)
{
    struct compiler *compiler = &grader->compiler;

    *compiler = (struct compiler){&grader->toolkit, &grader->cache, device_emulator("")};
    grader->for_emulator = *compiler;

    if (!reaper_start(scratch_remove_abandoned, err) || !sandbox_detect(&grader->sandbox, err) ||
        !cache_open(&grader->cache, err))
        return false;
    if (!toolkit_find(&grader->sandbox, &grader->toolkit, err))
        return fail_system(err, "%s. `judge doctor` says what to install", err->message);
    if (!device_select(choice, &compiler->device, err))
        return false;
    if (prepare_device(compiler, err))
        return true;
    if (choice != DEVICE_CHOICE_AUTO || compiler->device.kind != DEVICE_GPU)
        return false;

    /* There is a GPU, but this toolkit cannot serve it. */
    compiler->device = device_emulator(err->message);
    support_free(&compiler->support);
    return prepare_device(compiler, err);
}

bool grader_create(enum device_choice choice, struct grader **out, struct error *err)
{
    struct grader *grader = xcalloc(1, sizeof *grader);

    if (!set_up(grader, choice, err) ||
        !process_set_create(&grader->compiler, &grader->processes, err) ||
        !process_set_create(&grader->for_emulator, &grader->emulator_processes, err)) {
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

    process_set_destroy(&grader->processes);
    process_set_destroy(&grader->emulator_processes);
    support_free(&grader->compiler.support);
    support_free(&grader->for_emulator.support);
    toolkit_free(&grader->toolkit);
    cache_close(&grader->cache);
    reaper_stop();
    free(grader);
}

const struct device *grader_device(const struct grader *grader)
{
    return &grader->compiler.device;
}

bool grader_make_room(struct grader *grader, struct error *err)
{
    return cache_make_room(&grader->cache, err);
}

bool grader_prepare(struct grader *grader, const struct problem *problem, struct error *err)
{
    struct executable program = {0};
    struct fault fault;

    if (!compiler_prepare(&grader->compiler, err))
        return false;

    struct build *build = compile_start(&grader->compiler, problem->reference, &problem->signature,
                                        &problem->routines);
    bool compiled = compile_finish(&build, &program, &fault);
    executable_free(&program);
    if (!compiled)
        return fail_input(err, "the reference kernel of %s does not compile%s%s: %s", problem->id,
                          fault.line ? " at line " : "",
                          fault.line ? count_label(fault.line).text : "", fault.message);
    return true;
}

/* The SASS if the job asks for it. A result with PTX says instead whether asking would help. */
static void add_sass(struct grader *grader, const struct job *job, struct result *result)
{
    bool was_compiled = result->stages[GRADING_WAIT].reached;
    struct executable program = {0};
    struct fault fault;

    if (was_compiled && job->wants_sass) {
        /* Others may have the device meanwhile. The program comes from the cache. */
        process_set_clear(&grader->processes);

        struct build *build =
            compile_start(&grader->compiler, job->source, &job->problem->signature, NULL);
        if (compile_finish(&build, &program, &fault))
            result->sass = disassemble(&grader->compiler, &program.cubin);
        executable_free(&program);
    } else if (was_compiled && job->wants_ptx) {
        AUTO_FREE char *disassembler = disassembler_find(&grader->toolkit);

        result->tells_of_sass = true;
        result->sass_available = disassembler != NULL;
    }
}

static struct result *grade(struct grader *grader, const struct job *job,
                            struct progress_listener listener)
{
    struct grading_outcome outcome = grading_run(&grader->processes, job, listener);

    if (!sibling_add_hint(&grader->processes, job, listener, &outcome) &&
        grader->compiler.device.kind == DEVICE_GPU && second_opinion_is_wanted(job, &outcome)) {
        process_set_clear(&grader->processes);
        second_opinion_add(&grader->emulator_processes, job, listener, &outcome);
    }
    add_sass(grader, job, outcome.result);
    return outcome.result;
}

struct result *grader_grade(struct grader *grader, const struct job *job,
                            struct progress_listener listener)
{
    const struct device *device = &grader->compiler.device;
    struct job narrowed = *job;
    struct problem trial;
    struct error err;

    if (job->wants_check)
        return audit_run(&grader->processes, &grader->emulator_processes, job, listener);
    if (!job->run)
        return grade(grader, job, listener);
    if (!spec_trial(job->problem, device->kind, job->run, &trial, &err))
        return result_of_failure(job->problem->id, device, err.message);

    narrowed.problem = &trial;
    narrowed.wants_profile = trial.cases[0].runs_on[DEVICE_CPU];

    struct result *result = grade(grader, &narrowed, listener);
    free(trial.cases);
    return result;
}

void grader_tidy(struct grader *grader)
{
    process_set_clear(&grader->processes);
    cache_trim(&grader->cache);
}

struct result *grader_run(struct grader *grader, const struct job *job,
                          struct progress_listener listener)
{
    struct result *result = grader_grade(grader, job, listener);

    grader_tidy(grader);
    return result;
}

bool grader_warm_up(struct grader *grader)
{
    return process_set_warm_up(&grader->processes, NULL);
}
