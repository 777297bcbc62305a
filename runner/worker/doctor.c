#include "runner/worker/doctor.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "runner/compile/toolkit.h"
#include "runner/gpu/driver.h"
#include "runner/gpu/probe.h"
#include "runner/problem/problem.h"
#include "runner/worker/grader.h"
#include "sandbox/cgroup.h"

#include <stdio.h>

extern const struct embedded_file doctor_files[];

static const char toolkit_fix[] =
    "Install g++ and nvcc 12 or later. Ubuntu 24.04: `apt install g++ nvidia-cuda-toolkit`. "
    "Elsewhere: `micromamba create -p ~/.local/share/judge/toolkit -c conda-forge cuda-nvcc-impl`, "
    "or NVIDIA's CUDA Toolkit. JUDGE_NVCC names an nvcc that is not on PATH.";

static const char sandbox_fix[] =
    "Install bubblewrap (`apt install bubblewrap`) and allow user namespaces: on Ubuntu 24.04, "
    "give /usr/bin/bwrap an AppArmor profile with `userns,`; in a container, allow unshare and "
    "mount.";

static const char device_fix[] = "To grade on a GPU, install NVIDIA driver " OLDEST_DRIVER
                                 " or later, check that `nvidia-smi` lists the card, and give this "
                                 "user access to /dev/nvidia*.";

static const char host_memory_fix[] =
    "This driver lets kernels write to their process's host memory, where one could tamper with "
    "its timer. For a contest, load the nvidia-uvm module with uvm_disable_hmm=1.";

/* Takes `detail`. */
static bool conclude(struct finding *finding, enum finding_status status, char *detail,
                     const char *fix)
{
    finding->status = status;
    snprintf(finding->detail, sizeof finding->detail, "%s", detail);
    snprintf(finding->fix, sizeof finding->fix, "%s", fix);
    free(detail);
    return status != FINDING_FAILED;
}

static bool examine_sandbox(struct sandbox_host *host, struct finding *finding)
{
    struct cgroup cgroup;
    struct error err;

    if (!sandbox_detect(host, &err))
        return conclude(finding, FINDING_FAILED, xstrdup(err.message), sandbox_fix);

    cgroup_create(&cgroup, GIB, 1);
    const char *limits = cgroup.memory ? "rlimits and a cgroup" : "rlimits";
    cgroup_remove(&cgroup);

    if (host->method == SANDBOX_BUBBLEWRAP)
        return conclude(finding, FINDING_OK,
                        xformat("bubblewrap (%s), seccomp, %s", host->bubblewrap, limits), "");
    return conclude(finding, FINDING_NOTE,
                    xformat("Landlock, seccomp, %s; no namespaces (%s)", limits, host->fallback),
                    sandbox_fix);
}

static bool examine_toolkit(const struct sandbox_host *host, struct finding *finding)
{
    struct toolkit toolkit;
    struct error err;

    if (!toolkit_find(host, &toolkit, &err))
        return conclude(finding, FINDING_FAILED, xstrdup(err.message), toolkit_fix);

    char *detail =
        xformat("nvcc %s (%s), with %s", toolkit.version, toolkit.nvcc, toolkit.host_compiler);
    toolkit_free(&toolkit);
    return conclude(finding, FINDING_OK, detail, "");
}

static bool describe_device(const struct device *device, struct finding *finding)
{
    if (device->kind == DEVICE_GPU)
        return conclude(finding, device->reaches_host_memory ? FINDING_NOTE : FINDING_OK,
                        xformat("%s (%s, %s), with a driver for CUDA %d.%d", device->name,
                                device->architecture, bytes_label(device->memory_bytes).text,
                                device->driver_version / 1000, device->driver_version % 1000 / 10),
                        device->reaches_host_memory ? host_memory_fix : "");
    if (device->fallback[0])
        return conclude(finding, FINDING_NOTE,
                        xformat("the emulator, as there is no GPU to use: %s", device->fallback),
                        device_fix);
    return conclude(finding, FINDING_OK, xstrdup("the emulator"), "");
}

static bool examine_device(enum device_choice choice, struct finding *finding)
{
    struct device device;
    struct error err;

    if (!device_select(choice, &device, &err))
        return conclude(finding, FINDING_FAILED, xstrdup(err.message), device_fix);
    return describe_device(&device, finding);
}

bool doctor_job(struct job *out, struct error *err)
{
    const char *kernel = embedded_find(doctor_files, "kernel.cu")->data;
    struct problem *problem;

    if (!problem_parse("doctor", embedded_find(doctor_files, "problem.yaml")->data, kernel,
                       &problem, err))
        return false;

    *out = (struct job){problem, kernel, "kernel.cu"};
    return true;
}

bool doctor_accepts(const struct result *result, struct error *err)
{
    const char *output = result->compiler_output;

    return result->score ||
           fail_system(err, "%s%s%s", result->message, output[0] ? " " : "", output);
}

static bool grade_a_kernel(struct grader *grader, struct error *err)
{
    struct job job;

    if (!doctor_job(&job, err))
        return false;

    AUTO_RESULT struct result *result = grader_run(grader, &job, (struct progress_listener){0});
    job_release(&job);
    return doctor_accepts(result, err);
}

static void examine_grading(enum device_choice choice, struct finding *device,
                            struct finding *finding)
{
    struct grader *grader = NULL;
    struct error err;

    if (grader_create(choice, &grader, &err) && grade_a_kernel(grader, &err))
        conclude(finding, FINDING_OK, xstrdup("a kernel was compiled, run and accepted"), "");
    else
        conclude(finding, FINDING_FAILED, xstrdup(err.message),
                 "Check that this nvcc supports the g++ above (JUDGE_CXX names another), that the "
                 "static C and C++ libraries are installed, and that the cache folder has room and "
                 "lets programs run.");

    /* A toolkit that cannot serve the GPU shows only now. */
    if (grader)
        describe_device(grader_device(grader), device);
    grader_destroy(grader);
}

size_t doctor_examine(enum device_choice choice, struct finding findings[FINDING_LIMIT])
{
    struct finding *toolkit = &findings[0];
    struct finding *device = &findings[1];
    struct finding *sandbox = &findings[2];
    struct finding *grading = &findings[3];
    struct sandbox_host host;

    *toolkit = (struct finding){"toolkit", FINDING_NOTE, "not checked: it runs only in a sandbox"};
    *device = (struct finding){"device"};
    *sandbox = (struct finding){"sandbox"};
    *grading = (struct finding){"grading", FINDING_NOTE, "not tried"};

    bool can_compile = examine_sandbox(&host, sandbox) && examine_toolkit(&host, toolkit);
    if (examine_device(choice, device) && can_compile)
        examine_grading(choice, device, grading);
    return 4;
}
