/* Worker processes take the variants in turn, and leave each answer as a file in a scratch folder.
 * A fault spoils a process's use of the GPU, so that worker ends and another takes its place. */
#include "tests/differential/card.h"

#include "base/file.h"
#include "base/memory.h"
#include "runner/gpu/driver.h"
#include "tests/differential/answers.h"

#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORKERS 8
#define CAPABILITY_MAJOR 75
#define CAPABILITY_MINOR 76
#define EXIT_NO_GPU 2

struct job {
    const struct variants *variants;
    const char *folder;
    atomic_size_t *next; /* shared by the workers */
};

static bool assemble(const char *stem, const char *ptx, struct text *cubin, struct error *err)
{
    int major = 0;
    int minor = 0;

    driver.device_attribute(&major, CAPABILITY_MAJOR, GPU_DEVICE);
    driver.device_attribute(&minor, CAPABILITY_MINOR, GPU_DEVICE);

    AUTO_FREE char *path = xformat("%s.cubin", stem);
    AUTO_FREE char *command = xformat("ptxas -w -arch=sm_%d%d -o %s -", major, minor, path);
    FILE *assembler = popen(command, "w");
    if (!assembler)
        return fail_errno(err, "cannot start ptxas");

    fputs(ptx, assembler);
    if (pclose(assembler) != 0)
        return fail_input(err, "ptxas refuses it");
    return file_read(path, 16 * MIB, cubin, err);
}

/* Leaves the results in the question's memory. */
static bool run(const char *cubin, struct question *question, uint64_t memory, struct error *err)
{
    struct gpu_module *module;
    struct gpu_function *function;
    void *parameters[] = {&memory};

    return driver_check(driver.module_load(&module, cubin), "load it", err) &&
           driver_check(driver.module_function(&function, module, QUESTION_KERNEL), "find it",
                        err) &&
           driver_check(
               driver.copy_to_device(memory, question->memory, question->memory_bytes, NULL),
               "send its operands", err) &&
           driver_check(
               driver_run(function, question->threads / QUESTION_BLOCK, QUESTION_BLOCK, parameters),
               "launch it", err) &&
           driver_check(driver.copy_to_host(question->memory, memory, question->memory_bytes),
                        "run it", err);
}

static bool answer_one(const struct job *job, size_t index, uint64_t memory, struct error *err)
{
    AUTO_QUESTION struct question question =
        question_make(job->variants, &job->variants->items[index]);
    AUTO_FREE char *path = xformat("%s/%zu", job->folder, index);
    AUTO_TEXT struct text cubin = {0};
    AUTO_TEXT struct text line = {0};

    if (!assemble(path, question.ptx, &cubin, err) || !run(cubin.data, &question, memory, err))
        return false;

    answer_format(&(struct answer){question.fingerprint, 0, question.memory + question.offsets[0],
                                   question.result_bytes},
                  &line);
    return file_write(path, line.data, line.length, 0600, err);
}

/* Gives the worker's exit status. */
static int work(const struct job *job)
{
    struct error err;
    uint64_t memory;

    if (!driver_open_context(&err) ||
        !driver_check(driver.allocate(&memory, QUESTION_MEMORY_LIMIT), "allocate memory", &err)) {
        fprintf(stderr, "%s\n", err.message);
        return EXIT_NO_GPU;
    }

    for (size_t index = (*job->next)++; index < job->variants->count; index = (*job->next)++) {
        if (answer_one(job, index, memory, &err))
            continue;

        fprintf(stderr, "%s: %s\n", job->variants->items[index].statements, err.message);
        if (err.kind == ERROR_SYSTEM)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}

static bool start_worker(const struct job *job)
{
    pid_t child = fork();

    if (child == 0)
        _exit(work(job));
    return child > 0;
}

static void run_workers(const struct job *job)
{
    int running = 0;
    int status;

    for (int i = 0; i < WORKERS; i++)
        running += start_worker(job);

    for (; running > 0 && wait(&status) > 0; running--) {
        if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILURE)
            running += start_worker(job);
    }
}

static bool describe_card(struct text *out, struct error *err)
{
    FILE *pipe = popen("echo $(nvidia-smi -i 0 --query-gpu=name --format=csv,noheader), driver "
                       "$(nvidia-smi -i 0 --query-gpu=driver_version --format=csv,noheader), ptxas "
                       "$(ptxas --version | sed -n 's/.*, V//p')",
                       "r");
    char line[256] = "\n";

    if (!pipe)
        return fail_errno(err, "cannot start nvidia-smi");

    text_add(out, fgets(line, sizeof line, pipe) ? line : "\n");
    pclose(pipe);
    return true;
}

bool card_answer(const struct variants *variants, struct text *out, struct error *err)
{
    char folder[] = P_tmpdir "/differential-XXXXXX";
    size_t answered = 0;

    if (!describe_card(out, err))
        return false;

    atomic_size_t *next =
        mmap(NULL, sizeof *next, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (next == MAP_FAILED || !mkdtemp(folder))
        return fail_errno(err, "cannot prepare the workers");

    run_workers(&(struct job){variants, folder, next});
    for (size_t index = 0; index < variants->count; index++) {
        AUTO_FREE char *path = xformat("%s/%zu", folder, index);

        answered += file_read(path, QUESTION_MEMORY_LIMIT, out, err);
    }

    directory_remove(folder);
    munmap(next, sizeof *next);
    return answered > 0 || fail_system(err, "the GPU answered nothing");
}
